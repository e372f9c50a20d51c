#include "engine/io/lines.h"

#include <string.h>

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

static bool is_crlf(const char *text, const char *end)
{
    return end - text >= 2 && text[0] == '\r' && text[1] == '\n';
}

const char *line_after(const char *text, const char *end)
{
    while (!is_line_end(text, end))
        text++;
    return text + (is_crlf(text, end) ? 2 : text < end);
}

int64_t lines_count(const char *text, const char *end)
{
    enum { RUN = 240 }; /* so that a byte can count them, sixteen or more at a time */
    int64_t count = 0;
    for (; end - text > RUN; text += RUN) {
        uint8_t ends = 0;
#pragma omp simd reduction(+ : ends)
        for (int index = 0; index < RUN; index++)
            ends += (text[index] == '\n') | ((text[index] == '\r') & (text[index + 1] != '\n'));
        count += ends;
    }
    for (; text < end; text++)
        count += *text == '\n' || (*text == '\r' && !is_crlf(text, end));
    return count;
}

size_t lines_extend(Input *input, size_t known)
{
    for (size_t searched = known;; input_more(input)) {
        if (input->context->failed)
            return known;
        if (!input->pull)
            return input_available(input);
        /* A CR that comes last may be half of a CRLF. */
        for (const char *at = input->end; at > input->next + searched; at--)
            if (at[-1] == '\n' || (at[-1] == '\r' && at < input->end))
                return (size_t)(at - input->next);
        searched = input_available(input) > known ? input_available(input) - 1 : known;
    }
}
