//! Says which CPU this is.

/// The name that the CPU gives itself, with its architecture.
pub fn name() -> String {
    let brand = brand().unwrap_or_else(|| "unknown".to_owned());
    format!("{brand} ({})", std::env::consts::ARCH)
}

#[cfg(target_arch = "x86_64")]
fn brand() -> Option<String> {
    let brand = raw_cpuid::CpuId::new().get_processor_brand_string()?;
    Some(brand.as_str().to_owned())
}

#[cfg(not(target_arch = "x86_64"))]
fn brand() -> Option<String> {
    use sysinfo::{CpuRefreshKind, RefreshKind, System};
    let wanted = RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing());
    Some(
        System::new_with_specifics(wanted)
            .cpus()
            .first()?
            .brand()
            .to_owned(),
    )
}

/// Its family and model on x86-64, where virtual machines give one name to several generations.
pub fn model() -> Option<String> {
    #[cfg(target_arch = "x86_64")]
    if let Some(info) = raw_cpuid::CpuId::new().get_feature_info() {
        return Some(format!(
            "family {}, model {}",
            info.family_id(),
            info.model_id()
        ));
    }
    None
}
