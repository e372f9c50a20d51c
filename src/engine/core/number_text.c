#include "engine/core/number_text.h"

#include <math.h>
#include <string.h>

#include "engine/core/digits.h"

enum { GROUP = 100000000 }; /* eight digits, which are worked on at once as the bytes of a word */

static constexpr uint64_t zero_characters = 0x3030303030303030;

/* The digits of a value below GROUP, the first in the lowest byte. Each step halves every lane. */
static inline uint64_t spread_digits(uint64_t value)
{
    uint64_t fours = value / 10000 | (value % 10000) << 32;
    uint64_t hundreds = (fours * 10486 >> 20) & 0x7f0000007f;
    uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = (twos * 103 >> 10) & 0x000f000f000f000f;
    return tens | (twos - 10 * tens) << 8;
}

/* Writes eight bytes, of which `count` are to stay. */
static char *put_digits(char *text, uint64_t digits, int count)
{
    digits |= zero_characters;
    memcpy(text, &digits, sizeof digits);
    return text + count;
}

static char *format_natural(char *text, uint64_t value)
{
    if (value >= GROUP)
        return put_digits(format_natural(text, value / GROUP), spread_digits(value % GROUP), 8);
    uint64_t digits = spread_digits(value);
    int zeros = __builtin_ctzll(digits | (uint64_t)1 << 56) / 8;
    return put_digits(text, digits >> 8 * zeros, 8 - zeros);
}

char *number_format_natural(char *text, unsigned __int128 value)
{
    if (value <= UINT64_MAX)
        return format_natural(text, (uint64_t)value);
    return put_digits(number_format_natural(text, value / GROUP),
                      spread_digits((uint64_t)(value % GROUP)), 8);
}

static char *format_integer(char *text, __int128 integer)
{
    *text = '-';
    return number_format_natural(text + (integer < 0), integer < 0 ? -(unsigned __int128)integer
                                                                   : (unsigned __int128)integer);
}

/* Measured data mostly has few digits. No two decimals of 15 digits or fewer share a double, so one
 * that gives this double back is the shortest. Null if that is not so with eight places. */
static char *format_short_decimal(char *text, double magnitude)
{
    int64_t scaled = magnitude >= 1e-4 && magnitude < 1e7 ? (int64_t)(magnitude * GROUP + 0.5) : 0;
    if ((double)scaled / GROUP != magnitude)
        return nullptr;
    text = format_natural(text, (uint64_t)scaled / GROUP);
    uint64_t places = spread_digits((uint64_t)scaled % GROUP);
    *text = '.';
    return places ? put_digits(text + 1, places, 8 - __builtin_clzll(places) / 8) : text;
}

/* A double is a significand over a power of two, so 128 bits can scale and round it exactly. */
char *number_format_places(char *text, double magnitude, int places)
{
    static const uint32_t scales[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, GROUP};
    if (places >= COUNT_OF(scales) || !(magnitude >= 0x1p-60 && magnitude < 0x1p32))
        return nullptr;
    uint64_t bits, hidden = (uint64_t)1 << 52;
    memcpy(&bits, &magnitude, sizeof bits);
    int shift = 1075 - (int)(bits >> 52);
    unsigned __int128 exact = (unsigned __int128)(bits % hidden + hidden) * scales[places];
    unsigned __int128 under_half = ((unsigned __int128)1 << (shift - 1)) - 1;
    uint64_t rounded =
        (uint64_t)((exact + under_half + (exact >> shift & 1)) >> shift); /* to even */
    text = format_natural(text, rounded / scales[places]);
    *text = '.';
    return places ? put_digits(text + 1,
                               spread_digits(rounded % scales[places]) >> 8 * (8 - places), places)
                  : text;
}

/* The double that the text from `text` to `end` stands for. */
static double read_back(const char *text, const char *end)
{
    double value = 0;
    digits_read_double(text, end, &value);
    return value;
}

/* The decimal of fewest digits that a 16-bit dtype rounds to `magnitude`. */
static double shortest_of_half(double magnitude, Dtype dtype)
{
    for (int significant = 1;; significant++) {
        char text[DIGITS_SIZE], *end = digits_rounded(text, magnitude, significant, true);
        double nearest = read_back(text, end);
        if (number_cast(dtype, number_float(nearest)).real == magnitude)
            return nearest;
        /* At a power of two the gap above is the wider, so the next decimal up may still do. */
        char *last = (char *)memchr(text, 'e', (size_t)(end - text)) - 1;
        if (nearest < magnitude && (*last)++ != '9' &&
            number_cast(dtype, number_float(read_back(text, end))).real == magnitude)
            return read_back(text, end);
    }
}

static char *format_shortest(char *text, double magnitude, Dtype dtype)
{
    char digits[DIGITS_SIZE];
    bool single = dtype == DTYPE_FLOAT32;
    if (dtype == DTYPE_FLOAT16 || dtype == DTYPE_BFLOAT16) {
        magnitude = shortest_of_half(magnitude, dtype);
    } else if (single && (magnitude >= 0x1p24 || magnitude < 1.1e-4)) {
        /* Out here the float's own value would show digits, or fall on the side of a threshold,
         * that its shortest decimal does not. */
        magnitude = read_back(digits, digits_shortest(digits, magnitude, true, true));
        single = false;
    }
    char *end = single ? nullptr : format_short_decimal(text, magnitude);
    if (end)
        return end;
    if (magnitude < 1e16 && magnitude == (double)(int64_t)magnitude)
        return format_natural(text, (uint64_t)magnitude);
    return digits_shortest(text, magnitude, single, magnitude < 1e-4 || magnitude >= 1e16);
}

char *number_format_real(char *text, double value, Dtype dtype, int precision)
{
    if (isnan(value))
        return mempcpy(text, "nan", 3);
    *text = '-';
    text += signbit(value) != 0;
    if (isinf(value))
        return mempcpy(text, "inf", 3);
    if (precision > 0)
        return digits_rounded(text, fabs(value),
                              precision < MAX_PRECISION ? precision : MAX_PRECISION, false);
    return format_shortest(text, fabs(value), dtype);
}

static char *format_complex(char *text, Number number, Dtype part, int precision)
{
    if (number.real != 0 || signbit(number.real)) {
        text = number_format_real(text, number.real, part, precision);
        if (isnan(number.imag) || !signbit(number.imag))
            *text++ = '+';
    }
    text = number_format_real(text, number.imag, part, precision);
    *text++ = 'j';
    return text;
}

char *number_format(char *text, Number number, Dtype dtype, int precision)
{
    if (number_is_exact(number))
        text = format_integer(text, number.integer);
    else if (number.category == CATEGORY_FLOATING)
        text = number_format_real(text, number.real, dtype, precision);
    else
        text = format_complex(text, number, dtype_to_real(dtype), precision);
    *text = '\0';
    return text;
}

NumberText number_text(Number number)
{
    NumberText result;
    number_format(result.text, number, DTYPE_FLOAT64, 0);
    return result;
}

static bool is_sign(const char *text, const char *end)
{
    return text < end && (*text == '-' || *text == '+');
}

const char *number_scan_float(const char *begin, const char *end, double *value)
{
    const char *digits = begin + is_sign(begin, end);
    double magnitude = 0;
    const char *after = is_sign(digits, end) ? digits : digits_read_double(digits, end, &magnitude);
    if (after == digits)
        return begin;
    *value = *begin == '-' ? -magnitude : magnitude;
    return after;
}

static int digit_value(char character)
{
    char lower = character | ' ';
    return is_digit(character) ? character - '0' : lower >= 'a' ? lower - 'a' + 10 : INT8_MAX;
}

static bool parse_integer(const char *text, const char *end, Number *number)
{
    int sign = text < end && *text == '-' ? -1 : 1, base = 10;
    text += is_sign(text, end);
    if (end - text > 2 && text[0] == '0' && (text[1] == 'x' || text[1] == 'b')) {
        base = text[1] == 'x' ? 16 : 2;
        text += 2;
    }
    __int128 integer = 0;
    for (const char *at = text; at < end; at++) {
        bool groups = *at == '_' && at > text && at + 1 < end && at[1] != '_';
        if (!groups && (digit_value(*at) >= base || ckd_mul(&integer, integer, base) ||
                        ckd_add(&integer, integer, sign * digit_value(*at))))
            return false;
    }
    *number = number_integer(integer);
    return text < end;
}

bool number_parse(const char *begin, const char *end, Number *number)
{
    if (parse_integer(begin, end, number))
        return true;
    double real = 0, last;
    const char *at = number_scan_float(begin, end, &last);
    if (at == begin)
        return false;
    if (at == end) {
        *number = number_float(last);
        return true;
    }
    if (is_sign(at, end)) {
        real = last;
        at = number_scan_float(at, end, &last);
    }
    *number = number_complex(real, last);
    return at + 1 == end && (*at == 'j' || *at == 'i');
}
