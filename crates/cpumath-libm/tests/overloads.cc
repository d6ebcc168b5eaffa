// Plain loops over the overloads of <cmath>. Prints a hash of their results.
#include <cmath>
#include <cstdio>
#include <functional>
#include <string>
#include <vector>

template <typename T> static void print_hash() {
    std::vector<T> x(1003), y(x.size());
    for (std::size_t i = 0; i < x.size(); i++) x[i] = T(i + 1) / 100;
    for (std::size_t i = 0; i < x.size(); i++) y[i] = std::exp(x[i]) * std::sin(x[i]) + std::pow(x[i], T(2.4));
    const std::string bytes(reinterpret_cast<const char *>(y.data()), y.size() * sizeof(T));
    std::printf("%zx\n", std::hash<std::string>()(bytes));
}

int main() {
    print_hash<float>();
    print_hash<double>();
}
