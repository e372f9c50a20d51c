#include "engine/core/number_text.h"

#include <math.h>
#include <string.h>

#include "engine/core/digits.h"

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static char *format_natural(char *text, uint64_t value, int least_digits)
{
    char digits[40], *first = digits + 20;
    for (; value || digits + 20 - first < least_digits; value /= 10)
        *--first = (char)('0' + value % 10);
    memcpy(text, first, 20); /* a constant size keeps the copy inline */
    return text + (digits + 20 - first);
}

static char *format_integer(char *text, __int128 integer)
{
    static const uint64_t nineteen_digits = 10000000000000000000U;
    unsigned __int128 magnitude =
        integer < 0 ? -(unsigned __int128)integer : (unsigned __int128)integer;
    if (integer < 0)
        *text++ = '-';
    if (magnitude <= UINT64_MAX)
        return format_natural(text, (uint64_t)magnitude, 1);
    text = format_natural(text, (uint64_t)(magnitude / nineteen_digits), 1);
    return format_natural(text, (uint64_t)(magnitude % nineteen_digits), 19);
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
    if (magnitude < 1e16 && magnitude == (double)(int64_t)magnitude)
        return format_natural(text, (uint64_t)magnitude, 1);
    return digits_shortest(text, magnitude, single, magnitude < 1e-4 || magnitude >= 1e16);
}

static char *format_real(char *text, double value, Dtype dtype, int precision)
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
        text = format_real(text, number.real, part, precision);
        if (isnan(number.imag) || !signbit(number.imag))
            *text++ = '+';
    }
    text = format_real(text, number.imag, part, precision);
    *text++ = 'j';
    return text;
}

char *number_format(char *text, Number number, Dtype dtype, int precision)
{
    if (number_is_exact(number))
        text = format_integer(text, number.integer);
    else if (number.category == CATEGORY_FLOATING)
        text = format_real(text, number.real, dtype, precision);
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
        if (!groups &&
            (digit_value(*at) >= base || __builtin_mul_overflow(integer, base, &integer) ||
             __builtin_add_overflow(integer, sign * digit_value(*at), &integer)))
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
