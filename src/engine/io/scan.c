#include "engine/io/scan.h"

#include "engine/core/number_text.h"

const double powers_of_ten[] = {1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7};

const char *scan_any_real(const char *begin, const char *end, bool single, Number *number)
{
    const char *digits = begin + (begin < end && (*begin == '-' || *begin == '+')), *at = digits;
    while (at < end && is_digit(*at))
        at++;
    if (at > digits && (at == end || (*at != '.' && (*at | ' ') != 'e'))) {
        number_parse(begin, at, number);
        if (*begin != '-' || number_truth(*number)) /* -0 is no integer */
            return at;
    }
    if (digits == end || *digits == '-' || *digits == '+')
        return begin;
    at = scan_float(digits, end, *begin == '-', single, number);
    return at > digits ? at : begin;
}
