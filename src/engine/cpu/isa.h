/* Run-time choice of instruction set.
 *
 * Each file in vector/ is compiled once for each set, and names what it exports with ISA_NAME().
 * Its header declares that with ISA_DECLARE(), and callers pick a copy with ISA_SELECT(). */
#pragma once

typedef enum Isa { ISA_BASELINE, ISA_AVX2, ISA_AVX512 } Isa;

/* The best that the processor has, or a lesser one named by the variable TCALC_ISA. */
Isa isa_current(void);

#ifndef ISA
#define ISA baseline
#endif

#define ISA_PASTE(name, isa) name##_##isa
#define ISA_EXPAND(name, isa) ISA_PASTE(name, isa)
#define ISA_NAME(name) ISA_EXPAND(name, ISA)

#ifdef __x86_64__
#define ISA_DECLARE(type, name) extern const type name##_baseline, name##_avx2, name##_avx512
#define ISA_SELECT(name)                          \
    (isa_current() == ISA_AVX512 ? &name##_avx512 \
     : isa_current() == ISA_AVX2 ? &name##_avx2   \
                                 : &name##_baseline)
#else
#define ISA_DECLARE(type, name) extern const type name##_baseline
#define ISA_SELECT(name) (&name##_baseline)
#endif
