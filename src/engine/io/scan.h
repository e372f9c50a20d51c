/* Numbers from text data. This one step sets the speed of every reader of text. */
#pragma once

#include <math.h>
#include <string.h>

#include "engine/core/digits.h"
#include "engine/core/number_text.h"

/* Halfway between two floats, where rounding once more could go the wrong way. */
static inline bool is_float_tie(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (bits & 0x1fffffff) == 0x10000000;
}

/* Signs come at random, so this must not branch. */
static inline void set_float(Number *number, double magnitude, bool negative)
{
    uint64_t bits;
    memcpy(&bits, &magnitude, sizeof bits);
    bits |= (uint64_t)negative << 63;
    number->category = CATEGORY_FLOATING;
    memcpy(&number->real, &bits, sizeof bits);
    number->imag = 0;
}

static inline const char *scan_float(const char *digits, const char *end, bool negative,
                                     bool single, Number *number)
{
    double magnitude = 0;
    const char *after = digits_read_double(digits, end, &magnitude);
    if (single && is_float_tie(magnitude)) {
        float narrow;
        digits_read_float(digits, end, &narrow);
        magnitude = narrow;
    }
    set_float(number, magnitude, negative);
    return after;
}

/* The digits among the next eight bytes, up to the first that is none. */
typedef struct DigitRun {
    int length;
    uint64_t digits; /* their values, from the lowest byte up */
} DigitRun;

static inline DigitRun digit_run(const char *text)
{
    uint64_t bytes;
    memcpy(&bytes, text, sizeof bytes);
    bytes ^= 0x3030303030303030;
    uint64_t others = (bytes | (bytes + 0x7676767676767676)) & 0x8080808080808080;
    return (DigitRun){others ? __builtin_ctzll(others) / 8 : 8, bytes};
}

/* Of a run of at most seven. Each product joins neighbouring lanes, in the higher of the two. */
static inline uint64_t run_value(DigitRun run)
{
    uint64_t ones = run.digits << (56 - 8 * run.length) << 8;
    uint64_t twos = (ones * (10 << 8 | 1) >> 8) & 0x00ff00ff00ff00ff;
    uint64_t fours = (twos * (100 << 16 | 1) >> 16) & 0x0000ffff0000ffff;
    return fours * ((uint64_t)10000 << 32 | 1) >> 32;
}

extern const double powers_of_ten[];

const char *scan_any_real(const char *begin, const char *end, bool single, Number *number);

/* Reads the longest decimal integer, float, "inf" or "nan" at `begin`, and returns where it ends:
 * `begin` if there is none. With `single`, the float is one that rounds rightly to float32.
 *
 * With up to seven digits on each side of the point, a number is the quotient of two that doubles
 * hold exactly, and so is rounded once. */
[[gnu::always_inline]] static inline const char *scan_real(const char *begin, const char *end,
                                                           bool single, Number *number)
{
    if (end - begin <= 2 * (int)sizeof(uint64_t))
        return scan_any_real(begin, end, single, number);
    bool negative = *begin == '-';
    const char *digits = begin + negative;
    DigitRun whole = digit_run(digits);
    if (whole.length == 0 || whole.length == 8)
        return scan_any_real(begin, end, single, number);
    const char *after = digits + whole.length;
    int64_t integer = (int64_t)run_value(whole);
    if (*after == '.') {
        DigitRun places = digit_run(after + 1);
        after += 1 + places.length;
        if (places.length == 8 || (*after | ' ') == 'e')
            return scan_float(digits, end, negative, single, number);
        double scale = powers_of_ten[places.length];
        set_float(number, ((double)integer * scale + (double)(int64_t)run_value(places)) / scale,
                  negative);
        return single && is_float_tie(number->real)
                   ? scan_float(digits, end, negative, single, number)
                   : after;
    }
    if ((*after | ' ') == 'e' || (negative & (integer == 0)))
        return scan_float(digits, end, negative, single, number);
    number->category = CATEGORY_INTEGRAL;
    number->integer = (integer ^ -(int64_t)negative) + negative;
    return after;
}
