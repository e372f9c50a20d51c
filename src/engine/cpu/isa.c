#include "engine/cpu/isa.h"

#include <stdlib.h>
#include <string.h>

static Isa detect(void)
{
#ifdef __x86_64__
    const char *wanted = getenv("TCALC_ISA");
    if (wanted && strcmp(wanted, "baseline") == 0)
        return ISA_BASELINE;
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
        !__builtin_cpu_supports("bmi2"))
        return ISA_BASELINE;
    if (wanted && strcmp(wanted, "avx2") == 0)
        return ISA_AVX2;
    return __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
                   __builtin_cpu_supports("avx512dq")
               ? ISA_AVX512
               : ISA_AVX2;
#else
    return ISA_BASELINE;
#endif
}

Isa isa_current(void)
{
    static _Atomic int known = -1;
    if (known < 0)
        known = (int)detect();
    return (Isa)known;
}
