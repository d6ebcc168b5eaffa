// Tests the kernels, the reductions and the exact sums against plain loops and known answers.
// Build it with -ffp-contract=off, as the plain loops must not fuse.
#include "kernels.hpp"

#include <pthread.h>

#include <functional>
#include <limits>

using std::isnan;
using std::vector;

// Runs a kernel in every mode, with d apart and with d as each input, against one step of its plain loop.
template <class T>
void check_elementwise(const char *name, std::function<int(size_t, const T *, const T *, T *)> kernel,
                       std::function<T(T, T, T)> model) {
    subject = name;
    const size_t n = 2101;
    vector<T> before(3 * n);
    for (T &x : before) {
        x = static_cast<T>(random_bits() % 2000 + 1) / 700 * (random_bits() % 2 ? 1 : -1);
        if (random_bits() % 4 == 0) x *= std::numeric_limits<T>::min();
    }
    const size_t places[][2] = {{n, 2 * n}, {0, 2 * n}, {n, 0}, {0, 0}};
    for (const auto &at : places) {
        vector<T> wanted = before;
        for (size_t i = 0; i < n; i++) wanted[i] = model(before[at[0] + i], before[at[1] + i], before[i]);
        for (int mode = 0; mode < MODES; mode++) {
            vector<T> all = before;
            enter_mode(mode);
            int status = kernel(n, &all[at[0]], &all[at[1]], &all[0]);
            leave_mode();
            CHECK(status == CPUMATH_OK && same_bits(all, wanted));
        }
    }
    CHECK(kernel(0, nullptr, nullptr, nullptr) == CPUMATH_OK);
    CHECK(kernel(1, &before[0], &before[0], nullptr) == CPUMATH_ERROR_POINTER);
}

// In the arguments x, y and d are arrays, and in the model their elements.
#define ELEMENTWISE(name, model, ...)                                                                        \
    check_elementwise<T>(                                                                                    \
        #name, [](size_t n, const T *x, const T *y, T *d) { return (void)x, (void)y, K::name(n, __VA_ARGS__); }, \
        [](T x, T y, T d) -> T { return (void)x, (void)y, (void)d, model; })

template <class T> void test_elementwise() {
    using K = In<T>;
    ELEMENTWISE(add_scalar, d + 3, 3, d);
    ELEMENTWISE(scale, d * 3, 3, d);
    ELEMENTWISE(scale_into, 3 * x, 3, x, d);
    ELEMENTWISE(scale_add, 3 * (d + 5), 3, 5, d);
    ELEMENTWISE(add_scaled, d + 3 * x, 3, x, d);
    ELEMENTWISE(add_scaled_into, y + 3 * x, 3, x, y, d);
    ELEMENTWISE(add, d + x, x, d);
    ELEMENTWISE(sub, d - x, x, d);
    ELEMENTWISE(mul, d * x, x, d);
    ELEMENTWISE(div, d / x, x, d);
    ELEMENTWISE(add_into, x + y, x, y, d);
    ELEMENTWISE(sub_into, x - y, x, y, d);
    ELEMENTWISE(mul_into, x * y, x, y, d);
    ELEMENTWISE(div_into, x / y, x, y, d);
    ELEMENTWISE(clamp, (d < 0) ? 0 : (d > 2) ? 2 : d, 0, 2, d);
    ELEMENTWISE(clamp_into, (x < 0) ? 0 : (x > 2) ? 2 : x, 0, 2, x, d);

    subject = "element-wise errors";
    auto d = array<T>({1, 2, 3});
    CHECK(K::add(2, &d[0], &d[1]) == CPUMATH_ERROR_OVERLAP && K::add(2, &d[1], &d[0]) == CPUMATH_ERROR_OVERLAP);
    CHECK(K::clamp(3, 2, 1, &d[0]) == CPUMATH_ERROR_ARGUMENT && K::clamp(3, NAN, 1, &d[0]) == CPUMATH_ERROR_ARGUMENT);
    CHECK(K::clamp_into(3, 2, 1, &d[0], &d[0]) == CPUMATH_ERROR_ARGUMENT);
    CHECK(K::sdca_l1_update(1, 1, &d[0], 1, &d[1], &d[1]) == CPUMATH_ERROR_OVERLAP);
    CHECK(holds(d, {1, 2, 3}));

    subject = "sdca_l1_update";
    auto v = array<T>({1, -4, -12});
    CHECK(K::sdca_l1_update(3, 2, &d[0], 1, &v[0], &d[0]) == CPUMATH_OK && holds(v, {3, 0, -6}) && holds(d, {2, 0, -5}));
}

template <class T> void test_whole_arrays() {
    using K = In<T>;
    subject = "extremes";
    auto x = array<T>({3, -4, 7, 0});
    CHECK(K::min(4, &x[0]) == -4 && K::argmin(4, &x[0]) == 1 && K::max(4, &x[0]) == 7 && K::argmax(4, &x[0]) == 2);
    CHECK(isnan(K::min(0, nullptr)) && K::argmax(0, nullptr) == CPUMATH_NO_INDEX);
    CHECK(isnan(K::max(1, nullptr)) && K::argmin(1, nullptr) == CPUMATH_NO_INDEX);

    subject = "normalize";
    CHECK(K::normalize(2, &x[0]) == CPUMATH_OK && holds(x, {0.6, -0.8, 7, 0}));
    auto m = array<T>({3, 4, 9, 0, -2});
    CHECK(K::normalize_rows(2, 2, &m[0], 1) == CPUMATH_ERROR_SHAPE);
    CHECK(K::normalize_rows(2, 2, &m[0], 3) == CPUMATH_OK && holds(m, {0.6, 0.8, 9, 0, -1}));

    subject = "layer norm and RMS norm";
    const T weights[] = {1, 3}, bias[] = {0, 0.5};
    auto rows = array<T>({1, 5, 9, 7, 7});
    CHECK(K::layer_norm_rows(2, 2, 0, nullptr, bias, &rows[0], 3) == CPUMATH_ERROR_POINTER);
    CHECK(K::layer_norm_rows(2, 2, 0, weights, bias, &rows[0], 3) == CPUMATH_OK && holds(rows, {-1, 3.5, 9, 0, 0.5}));
    auto row = array<T>({-2, 2});
    CHECK(K::rms_norm_rows(1, 2, 0, weights, nullptr, &row[0], 2) == CPUMATH_OK && holds(row, {-1, 3}));

    subject = "logits";
    auto logits = array<T>({1000, -INFINITY, 1000}), p = array<T>({9, 9, 9});
    CHECK(K::log_sum_exp(2, &logits[0]) == 1000 && K::log_sum_exp(0, nullptr) == -INFINITY);
    CHECK(K::log_softmax(2, &logits[0], &p[0]) == CPUMATH_OK && holds(p, {0, -INFINITY, 9}));
    CHECK(K::softmax(2, &logits[0], &logits[1]) == CPUMATH_ERROR_OVERLAP && K::softmax(0, nullptr, nullptr) == CPUMATH_OK);
    CHECK(K::softmax(3, &logits[0], &logits[0]) == CPUMATH_OK && holds(logits, {0.5, 0, 0.5}));
}

template <class T> void test_sparse() {
    using K = In<T>;
    subject = "sparse vectors";
    const uint32_t at[] = {2, 0, 2}, bad[] = {0, 1, 3};
    const T values[] = {1, 2, 4};
    auto d = array<T>({10, 20, 30}), w = array<T>({9, 9, 9});
    T result = 0;
    CHECK(K::dot_sparse(3, 3, at, values, &d[0], &result) == CPUMATH_OK && result == 170);
    CHECK(K::dot_sparse(3, 3, bad, values, &d[0], &result) == CPUMATH_ERROR_INDEX && result == 170);
    CHECK(K::dot_sparse(0, 0, nullptr, nullptr, nullptr, &result) == CPUMATH_OK && result == 0);
    CHECK(K::add_sparse(3, 3, bad, values, &d[0]) == CPUMATH_ERROR_INDEX);
    CHECK(K::add_sparse(3, 3, nullptr, values, &d[0]) == CPUMATH_ERROR_POINTER);
    CHECK(K::add_sparse(3, 2, at, &d[1], &d[0]) == CPUMATH_ERROR_OVERLAP);
    CHECK(K::add_sparse(3, 3, at, values, &d[0]) == CPUMATH_OK && holds(d, {12, 20, 35}));
    CHECK(K::add_scaled_sparse(3, 2, 3, at, &d[0], &d[0]) == CPUMATH_OK && holds(d, {52, 20, 129}));
    CHECK(K::sdca_l1_update_sparse(3, 2, 3, at, values, 6, &d[0], &w[0]) == CPUMATH_OK);
    CHECK(holds(d, {56, 20, 139}) && holds(w, {50, 9, 133}));

    subject = "sparse matrices";
    const T dense[] = {1, 2, 3, 99, 4, 5, 6};
    auto y = array<T>({9, 9});
    CHECK(K::matvec_sparse(2, 3, dense, 4, 3, bad, values, &y[0]) == CPUMATH_ERROR_INDEX && holds(y, {9, 9}));
    CHECK(K::matvec_sparse(2, 3, dense, 4, 3, at, values, &y[0]) == CPUMATH_OK && holds(y, {17, 38}));
    const uint32_t starts[] = {0, 1, 3}, falling[] = {0, 4, 3};
    CHECK(K::matvec_csr(2, 3, 3, starts, at, values, dense, &y[0]) == CPUMATH_OK && holds(y, {3, 14}));
    CHECK(K::matvec_csr(2, 3, 3, falling, at, values, dense, &y[0]) == CPUMATH_ERROR_SHAPE);
    CHECK(K::matvec_csr(2, 3, 2, starts, at, values, dense, &y[0]) == CPUMATH_ERROR_SHAPE);
    CHECK(K::matvec_csr(2, 3, 3, starts, bad, values, dense, &y[0]) == CPUMATH_ERROR_INDEX);
    CHECK(K::matvec_csr(SIZE_MAX, 3, 3, starts, at, values, dense, &y[0]) == CPUMATH_ERROR_SHAPE);
    CHECK(K::matvec_csr(0, 0, 0, nullptr, nullptr, nullptr, nullptr, nullptr) == CPUMATH_OK);
    CHECK(K::add_scaled_rows(2, 3, 3, starts, at, values, &y[0], &w[0]) == CPUMATH_OK && holds(w, {78, 9, 192}));

    subject = "zero_items";
    auto cells = array<T>({1, 1, 1, 1, 1});
    const uint32_t past[] = {0, 4};
    CHECK(K::zero_items(5, 2, past, 2, 3, &cells[0]) == CPUMATH_ERROR_INDEX);
    CHECK(K::zero_items(5, 3, at, 2, 1, &cells[0]) == CPUMATH_ERROR_SHAPE && holds(cells, {1, 1, 1, 1, 1}));
    CHECK(K::zero_items(5, 3, at, 2, 3, &cells[0]) == CPUMATH_OK && holds(cells, {0, 1, 1, 0, 1}));
}

template <class T> void test_sums() {
    using K = In<T>;
    subject = "sums";
    const auto xs = array<T>({1, -2, 2, -4}), ys = array<T>({0, 3, 0, 4});
    const T *x = xs.data(), *y = ys.data();
    CHECK(K::sum(4, x) == -3 && K::sum_sq(4, x) == 25 && K::sum_abs(4, x) == 9);
    CHECK(K::sum_sq_diff(4, 1, x) == 35 && K::sum_abs_diff(4, 3, x) == 15);
    CHECK(K::dot(4, x, y) == -22 && K::dot(3, x, x + 1) == -14 && K::dist_sq(4, x, y) == 94);
    CHECK(K::max_abs(4, x) == 4 && K::max_abs_diff(4, 1, x) == 5 && K::cosine_similarity(4, y, y) == 1);
    CHECK(K::mean(4, x) == -0.75 && K::variance(4, x) == 5.6875);
    CHECK(K::value(K::norm(4, x)) == 5 && K::value(K::rnorm(1, x + 3)) == 0.25);
    CHECK(K::dot(0, nullptr, nullptr) == 0 && isnan(K::mean(0, nullptr)));
    CHECK(isnan(K::dot(1, x, nullptr)) && isnan(K::sum(SIZE_MAX, x)) && isnan(K::value(K::norm(1, nullptr))));

    subject = "exact sums";
    const auto cancelling = array<T>({16384, 1.0 / 4096, -16384}), spread = array<T>({1, 3, 5});
    CHECK(K::value(K::exact_sum(3, &cancelling[0])) == 1.0 / 4096 && K::value(K::exact_dot(4, x, y)) == -22);
    CHECK(K::value(K::exact_mean(4, x)) == -0.75 && K::value(K::exact_variance(4, x, 0)) == 5.6875);
    CHECK(K::value(K::exact_std_dev(3, &spread[0], 1)) == 2 && isnan(K::value(K::exact_variance(3, x, 3))));
    CHECK(K::value(K::exact_sum(0, nullptr)) == 0 && isnan(K::value(K::exact_sum(1, nullptr))));

    auto m = array<T>({1, 2, 99, 3, 6, 99, 5, 10}), out = array<T>({0, 0});
    CHECK(K::exact_column_sums(3, 2, &m[0], 3, &out[0]) == CPUMATH_OK && holds(out, {9, 18}));
    CHECK(K::exact_column_dots(2, 2, &m[0], 3, x, 2, &out[0]) == CPUMATH_OK && holds(out, {7, -28}));
    CHECK(K::exact_column_means(3, 2, &m[0], 3, &out[0]) == CPUMATH_OK && holds(out, {3, 6}));
    CHECK(K::exact_column_variances(3, 2, &m[0], 3, 1, &out[0]) == CPUMATH_OK && holds(out, {4, 16}));
    CHECK(K::exact_column_means(0, 2, nullptr, 2, &out[0]) == CPUMATH_OK && isnan(K::value(out[1])));
    CHECK(K::exact_column_std_devs(3, 2, &m[0], 3, 1, &m[0]) == CPUMATH_OK && holds(m, {2, 4, 99, 3, 6, 99, 5, 10}));

    subject = "accumulator";
    cpumath_accumulator total;
    const double huge = 1e300, minus_huge = -1e300;
    CHECK(cpumath_accumulator_init(&total) == CPUMATH_OK && cpumath_accumulator_add_f64(1, &huge, &total) == CPUMATH_OK);
    CHECK(K::accumulator_add(4, x, &total) == CPUMATH_OK && K::accumulator_add_products(4, x, y, &total) == CPUMATH_OK);
    CHECK(K::accumulator_add(1, nullptr, &total) == CPUMATH_ERROR_POINTER);
    CHECK(cpumath_accumulator_add_f64(1, &minus_huge, &total) == CPUMATH_OK);
    CHECK(K::value(K::accumulator_round(&total)) == -25 && isnan(K::value(K::accumulator_round(nullptr))));
}

template <class T> void test_matrices() {
    using K = In<T>;
    using Wide = typename K::Wide;
    subject = "matvec";
    const auto m = array<T>({1, 2, 3, 99, 4, 5, 6}), x = array<T>({1, -1, 2});
    auto y = array<Wide>({9, 9, 9});
    CHECK(K::matvec(2, 3, &m[0], 4, &x[0], &y[0]) == CPUMATH_OK && holds(y, {5, 11, 9}));
    CHECK(K::dist_sq_rows(2, 3, &m[0], 4, &x[0], &y[0]) == CPUMATH_OK && holds(y, {10, 61, 9}));
    CHECK(K::matvec(2, 3, &m[0], 2, &x[0], &y[0]) == CPUMATH_ERROR_SHAPE);
    CHECK(K::matvec(3, 3, &m[0], SIZE_MAX / 2 + 1, &x[0], &y[0]) == CPUMATH_ERROR_SHAPE && holds(y, {10, 61, 9}));
    CHECK(K::matvec_transposed(2, 3, &m[0], 4, &x[0], &y[0]) == CPUMATH_OK && holds(y, {-3, -3, -3}));
    CHECK(K::matvec(2, 0, nullptr, 0, nullptr, &y[0]) == CPUMATH_OK && holds(y, {0, 0, -3}));

    subject = "matmul";
    const size_t rows = 7, cols = 19, k = 33, a_stride = 35, b_stride = 34, c_stride = 21;
    const auto a = small_integers<T>(k * a_stride), b = small_integers<T>(k * b_stride);
    for (int a_layout : {CPUMATH_AS_STORED, CPUMATH_TRANSPOSED}) {
        for (int b_layout : {CPUMATH_AS_STORED, CPUMATH_TRANSPOSED}) {
            vector<Wide> c(rows * c_stride, 9), wanted = c, doubled = c;
            for (size_t i = 0; i < rows * cols; i++) {
                size_t row = i / cols, col = i % cols;
                double sum = 0;
                for (size_t j = 0; j < k; j++) {
                    sum += K::value(a[a_layout ? j * a_stride + row : row * a_stride + j]) *
                           K::value(b[b_layout ? col * b_stride + j : j * b_stride + col]);
                }
                wanted[row * c_stride + col] = In<Wide>::from(sum);
                doubled[row * c_stride + col] = In<Wide>::from(2 * sum);
            }
            CHECK(K::matmul(rows, cols, k, &a[0], a_stride, a_layout, &b[0], b_stride, b_layout, &c[0], c_stride) == 0);
            CHECK(same_bits(c, wanted));
            CHECK(K::matmul_add(rows, cols, k, &a[0], a_stride, a_layout, &b[0], b_stride, b_layout, &c[0], c_stride) == 0);
            CHECK(same_bits(c, doubled));
        }
    }
    CHECK(K::matmul(1, 1, 1, &a[0], 1, 111, &b[0], 1, 0, &y[2], 1) == CPUMATH_ERROR_ARGUMENT);
    CHECK(K::matmul(2, 1, 1, &a[0], 1, CPUMATH_TRANSPOSED, &b[0], 1, 0, &y[1], 1) == CPUMATH_ERROR_SHAPE);
    CHECK(K::matmul(0, 0, 0, nullptr, 0, 0, nullptr, 0, 0, nullptr, 0) == CPUMATH_OK && holds(y, {0, 0, -3}));
    CHECK(K::matmul(1, 3, 0, nullptr, 0, 0, nullptr, 3, 0, &y[0], 3) == CPUMATH_OK && holds(y, {0, 0, 0}));
}

// Three matrices at random places in one array. Only cells that C shares with a factor that starts elsewhere
// are an error.
template <class T> void test_overlapping_matrices() {
    subject = "matrices in one array";
    struct Block {
        size_t start, rows, cols, stride;
        size_t at(size_t i) const { return start + i / cols * stride + i % cols; }
    };
    auto place = [](size_t rows, size_t cols) { return Block{random_bits() % 12, rows, cols, cols + random_bits() % 8}; };
    int refused = 0, same = 0;
    const int trials = 4000;
    for (int trial = 0; trial < trials; trial++) {
        size_t rows = 1 + random_bits() % 3, cols = 1 + random_bits() % 3, k = 1 + random_bits() % 3;
        Block a = place(rows, k), b = place(k, cols), c = place(rows, cols);
        const vector<T> before = small_integers<T>(40);
        vector<T> all = before, wanted = before;
        bool is_error = false;
        for (size_t i = 0; i < rows * cols; i++) {
            for (const Block &factor : {a, b}) {
                for (size_t j = 0; j < factor.rows * factor.cols; j++) {
                    is_error |= factor.start != c.start && factor.at(j) == c.at(i);
                }
            }
            T sum = 0;
            for (size_t j = 0; j < k; j++) sum += before[a.at(i / cols * k + j)] * before[b.at(j * cols + i % cols)];
            wanted[c.at(i)] = sum;
        }
        int status = In<T>::matmul(rows, cols, k, &all[a.start], a.stride, 0, &all[b.start], b.stride, 0, &all[c.start], c.stride);
        CHECK(status == (is_error ? CPUMATH_ERROR_OVERLAP : CPUMATH_OK) && all == (is_error ? before : wanted));
        refused += is_error;
        same += !is_error && (a.start == c.start || b.start == c.start);
    }
    CHECK(refused > trials / 10 && same > trials / 20 && refused + same < trials * 9 / 10);

    const T turn[] = {0, -1, 1, 0};
    auto x = array<T>({3, 4});
    CHECK(In<T>::matvec(2, 2, turn, 2, &x[0], &x[0]) == CPUMATH_OK && holds(x, {-4, 3}));
}

static void test_sums_in_each_mode() {
    subject = "sums in each mode";
    const float rounded[] = {1, 1e-10f}, tiny[] = {1e-40f, 0};
    for (int mode = 0; mode < MODES; mode++) {
        vector<float> found(5);
        enter_mode(mode);
        found[0] = cpumath_sum_f32(2, rounded);
        found[1] = cpumath_dist_sq_f32(1, rounded, rounded + 1);
        found[2] = cpumath_dot_f32(2, rounded, tiny);
        found[3] = cpumath_exact_sum_f32(2, tiny);
        cpumath_matmul_f32(1, 1, 2, rounded, 2, 0, tiny, 1, 0, &found[4], 1);
        leave_mode();
        CHECK(holds(found, {1, 1, tiny[0], tiny[0], tiny[0]}));
    }
}

static void test_stored_accumulators() {
    subject = "stored accumulators";
    const double tenths[] = {0.1, 0.1, 0.1, 0.1, 0.1}, largest = std::numeric_limits<double>::max();
    cpumath_accumulator total, read;
    uint8_t bytes[CPUMATH_ACCUMULATOR_BYTES];
    cpumath_accumulator_init(&total);
    cpumath_accumulator_add_f64(5, tenths, &total);
    CHECK(cpumath_accumulator_to_bytes(sizeof bytes - 1, &total, bytes) == CPUMATH_ERROR_SHAPE);
    CHECK(cpumath_accumulator_to_bytes(sizeof bytes, &total, bytes) == CPUMATH_OK && !std::memcmp(bytes, "CMXA", 4));
    CHECK(cpumath_accumulator_from_bytes(sizeof bytes, bytes, &read) == CPUMATH_OK);
    CHECK(cpumath_accumulator_merge(&read, &total) == CPUMATH_OK && cpumath_accumulator_round_f64(&total) == 1);
    bytes[100] ^= 1;
    CHECK(cpumath_accumulator_from_bytes(sizeof bytes, bytes, &total) == CPUMATH_ERROR_ARGUMENT);
    CHECK(cpumath_accumulator_merge(&total, &total) == CPUMATH_OK && cpumath_accumulator_round_f64(&total) == 2);

    // The library catches a panic here, which also shows that it can unwind.
    cpumath_accumulator_add_products_f64(1, &largest, &largest, &total);
    int doublings = 0, status;
    while ((status = cpumath_accumulator_merge(&total, &total)) == CPUMATH_OK && doublings < 200) doublings++;
    CHECK(status == CPUMATH_ERROR_MEMORY && doublings >= 111);
}

// The product has the largest frame, and in place it is called from the deepest.
static void test_small_stack() {
    subject = "a thread with 128 KiB";
    const size_t side = 300;
    vector<double> m(side * side, 1);
    auto square = [](void *cells) -> void * {
        double *c = static_cast<double *>(cells);
        cpumath_matmul_f64(side, side, side, c, side, CPUMATH_TRANSPOSED, c, side, CPUMATH_AS_STORED, c, side);
        return nullptr;
    };
    pthread_attr_t attributes;
    pthread_t thread;
    CHECK(pthread_attr_init(&attributes) == 0 && pthread_attr_setstacksize(&attributes, 128 << 10) == 0);
    CHECK(pthread_create(&thread, &attributes, square, m.data()) == 0 && pthread_join(thread, nullptr) == 0);
    CHECK(m == vector<double>(side * side, side));
}

template <class T> void test_any_type() {
    test_sums<T>();
    test_matrices<T>();
}

template <class T> void test_floats() {
    test_any_type<T>();
    test_elementwise<T>();
    test_whole_arrays<T>();
    test_sparse<T>();
    test_overlapping_matrices<T>();
}

int main() {
    test_floats<double>();
    test_floats<float>();
    test_any_type<cpumath_f16>();
    test_any_type<cpumath_bf16>();
    test_sums_in_each_mode();
    test_stored_accumulators();
    test_small_stack();
    printf("The kernels on %s: %lu checks passed\n", cpumath_backend(), checks);
}
