#include "doctor/library_kinds.h"

#include "util/base.h"
#include "util/skip.h"
#include "util/text.h"

#include <string.h>

bool library_is(const char *name, const char *stem)
{
    const char *rest = skip_text(name, stem);
    return skip_text(rest, ".so") || skip_text(rest, "-");
}

bool is_driver_library(const char *name)
{
    static const char *const prefixes[] = {"libcuda.so", "libnvidia-", "libnvcuvid.",
                                           "libnvoptix."};
    return text_starts_with_any(name, prefixes, COUNT_OF(prefixes));
}

static bool is_toolkit_library(const char *name)
{
    static const char *const prefixes[] = {
        "libcudart",   "libcublas",    "libcufft", "libcurand", "libcusolver",
        "libcusparse", "libcufile",    "libcupti", "libnpp",    "libnvjpeg",
        "libnvrtc",    "libnvJitLink", "libnvblas"};
    return text_starts_with_any(name, prefixes, COUNT_OF(prefixes));
}

const char *nvidia_add_on(const char *name)
{
    static const struct {
        const char *prefix, *product;
    } add_ons[] = {{"libcudnn", "cuDNN"},       {"libcudss", "cuDSS"},
                   {"libcutensor", "cuTENSOR"}, {"libcusparseLt", "cuSPARSELt"},
                   {"libnccl.", "NCCL"},        {"libnvshmem", "NVSHMEM"},
                   {"libnvinfer", "TensorRT"}};
    for (int i = 0; i < COUNT_OF(add_ons); i++)
        if (text_starts_with(name, add_ons[i].prefix))
            return add_ons[i].product;
    return NULL;
}

bool is_nvidia_library(const char *name)
{
    return is_driver_library(name) || is_toolkit_library(name) || nvidia_add_on(name);
}

bool is_intel_library(const char *name)
{
    static const char *const prefixes[] = {"libmkl_",   "libiomp5.", "libimf.",   "libsvml.",
                                           "libintlc.", "libirng.",  "libifcore", "libsycl."};
    return text_starts_with_any(name, prefixes, COUNT_OF(prefixes));
}

bool is_openmp_runtime(const char *name)
{
    return library_is(name, "libgomp") || library_is(name, "libiomp5") ||
           library_is(name, "libomp") || library_is(name, "libnvomp");
}

int cuda_major_of(const char *name)
{
    const char *number = strstr(name, ".so.");
    bool numbered_so = library_is(name, "libcudart") || library_is(name, "libcublas") ||
                       library_is(name, "libcublasLt");
    int major = numbered_so && number ? number_at(number + strlen(".so.")) : 0;
    return major < 100 ? major : 0;
}
