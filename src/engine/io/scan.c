#include "engine/io/scan.h"

#include "engine/core/digits.h"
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

bool text_begin(Input *input)
{
    static const struct {
        const char *start, *advice;
    } others[] = {
        {"\xff\xfe", "it is UTF-16; convert it with `iconv -f UTF-16 -t UTF-8`"},
        {"\xfe\xff", "it is UTF-16; convert it with `iconv -f UTF-16 -t UTF-8`"},
        {"\x1f\x8b", "it is compressed; pipe it through `zcat`"},
    };
    if (input_need(input, 1) && (*input->next < ' ' || *input->next > '~') && *input->next != '\n')
        input_need(input, 3);
    for (int index = 0; index < COUNT_OF(others) && input_available(input) >= 2; index++)
        if (memcmp(input->next, others[index].start, 2) == 0)
            return input_fail(input, "%s", others[index].advice);
    if (input_available(input) >= 3 && memcmp(input->next, "\xef\xbb\xbf", 3) == 0)
        input->next += 3;
    return !input->context->failed;
}
