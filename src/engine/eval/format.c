/* Python's format specifications, for one number or string. */
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "engine/core/digits.h"
#include "engine/core/number_text.h"
#include "engine/eval/text.h"
#include "engine/lang/source_text.h"

enum { LONGEST_PRECISION = 400, LONGEST_WIDTH = 1 << 20 };

/* Holds the 309 whole digits of a double and the longest fraction. */
enum { PART_SIZE = 320 + LONGEST_PRECISION };

static const char *read_count(const char *text, int *count)
{
    for (*count = 0; is_digit(*text); text++)
        *count = (int)least_of(*count * 10 + (*text - '0'), LONGEST_WIDTH + 1);
    return text;
}

/* Unrolled over constant choices, this is a few comparisons, where strchr() would be a call. */
ALWAYS_INLINE bool is_one_of(char character, const char *choices)
{
    int count = (int)strlen(choices);
#pragma GCC unroll 16
    for (int index = 0; index < count; index++)
        if (character == choices[index])
            return true;
    return false;
}

ALWAYS_INLINE char read_one_of(const char **text, const char *choices)
{
    return is_one_of(**text, choices) ? *(*text)++ : '\0';
}

bool format_spec_parse(Context *context, const char *text, FormatSpec *spec)
{
    const char *at = text;
    *spec = (FormatSpec){.width = -1, .precision = -1};
    size_t fill = *at ? 1 : 0;
    while (fill && fill < sizeof spec->fill - 1 && utf8_is_continuation(at[fill]))
        fill++;
    if (is_one_of(at[fill], "<>^=")) {
        memcpy(spec->fill, at, fill);
        at += fill;
    }
    spec->align = read_one_of(&at, "<>^=");
    spec->sign = read_one_of(&at, "+- ");
    spec->no_negative_zero = read_one_of(&at, "z");
    spec->alternate = read_one_of(&at, "#");
    if (read_one_of(&at, "0") && !*spec->fill) {
        *spec->fill = '0';
        spec->align = spec->align ? spec->align : '=';
    }
    if (is_digit(*at))
        at = read_count(at, &spec->width);
    spec->grouping = read_one_of(&at, ",_");
    if (*at == '.' && is_digit(at[1]))
        at = read_count(at + 1, &spec->precision);
    spec->type = read_one_of(&at, "bdoxXeEfFgGns%");
    if (*at)
        return context_fail(context, "cannot read the format '%.100s'; one that works is 8.3f",
                            text);
    if (spec->precision > LONGEST_PRECISION || spec->width > LONGEST_WIDTH)
        return context_fail(context, "a format's precision may be up to %d, and its width %d",
                            LONGEST_PRECISION, LONGEST_WIDTH);
    return true;
}

static void write_fill(TextBuilder *output, const FormatSpec *spec, int64_t count)
{
    while (count-- > 0)
        text_add_short(output, *spec->fill ? spec->fill : " ");
}

/* Writes what goes before a text that is `width` characters wide, and gives the rest. */
static int64_t pad_before(TextBuilder *output, const FormatSpec *spec, char align, size_t width)
{
    int64_t missing = spec->width - (int64_t)width;
    int64_t before = align == '<' ? 0 : align == '^' ? missing / 2 : missing;
    write_fill(output, spec, before);
    return missing - before;
}

bool format_text(TextBuilder *output, const FormatSpec *spec, const char *text, size_t length)
{
    if (spec->type && spec->type != 's')
        return context_fail(output->context, "the format '%c' is for numbers, not text",
                            spec->type);
    size_t kept = 0, characters = 0;
    for (; kept < length; kept++)
        if (!utf8_is_continuation(text[kept]) && characters++ == (size_t)spec->precision) {
            characters--;
            break;
        }
    char align = spec->align && spec->align != '=' ? spec->align : '<';
    int64_t after = pad_before(output, spec, align, characters);
    text_add(output, text, kept);
    write_fill(output, spec, after);
    return true;
}

/* One real number, in the pieces between which padding and separators go. */
typedef struct Part {
    char prefix[4]; /* the sign, and 0x or its like */
    int prefix_length;
    int whole; /* how many digits, from the first, are grouped */
    int group;
    int length;
    char digits[PART_SIZE];
} Part;

/* Given its digits, up to `end`. */
static void finish_part(Part *part, const char *end, bool is_negative, char sign)
{
    part->prefix[0] = is_negative ? '-' : sign == '-' ? '\0' : sign;
    part->prefix[1] = '\0';
    part->prefix_length = part->prefix[0] != '\0';
    part->whole = part->length = (int)(end - part->digits);
    part->group = 3;
}

/* In a base of 2, 8 or 16, whose digits hold so many bits. */
static char *print_bits(char *text, unsigned __int128 natural, int bits, const char *alphabet)
{
    int shift = 0;
    while (natural >> shift >> bits)
        shift += bits;
    for (; shift >= 0; shift -= bits)
        *text++ = alphabet[natural >> shift & ((1 << bits) - 1)];
    return text;
}

static void integer_part(Part *part, const FormatSpec *spec, __int128 integer)
{
    char type = spec->type;
    unsigned __int128 natural =
        integer < 0 ? -(unsigned __int128)integer : (unsigned __int128)integer;
    if (!is_one_of(type, "boxX")) {
        finish_part(part, number_format_natural(part->digits, natural), integer < 0, spec->sign);
        return;
    }
    char *end = print_bits(part->digits, natural,
                           type == 'b'   ? 1
                           : type == 'o' ? 3
                                         : 4,
                           type == 'X' ? "0123456789ABCDEF" : "0123456789abcdef");
    finish_part(part, end, integer < 0, spec->sign);
    part->group = 4;
    if (spec->alternate) {
        memcpy(part->prefix + part->prefix_length, (char[]){'0', type, '\0'}, 3);
        part->prefix_length += 2;
    }
}

/* The alternate form, with its point and its trailing zeros, which only printf() has. */
static char *print_in_full(char *text, double magnitude, char notation, int precision)
{
    return text + snprintf(text, PART_SIZE,
                           notation == 'e'   ? "%#.*e"
                           : notation == 'f' ? "%#.*f"
                                             : "%#.*g",
                           precision, magnitude);
}

static char *print_plainly(char *text, double magnitude, char notation, int precision)
{
    char *end = notation == 'f' ? number_format_places(text, magnitude, precision) : nullptr;
    return end ? end : digits_printed(text, text + PART_SIZE, magnitude, notation, precision);
}

static char *print_real(char *text, const FormatSpec *spec, double magnitude)
{
    int precision = spec->precision < 0 ? 6 : spec->precision;
    char notation = is_one_of(spec->type, "eE") ? 'e' : is_one_of(spec->type, "fF%") ? 'f' : 'g';
    double shown = spec->type == '%' ? 100 * magnitude : magnitude;
    char *end = spec->alternate ? print_in_full(text, shown, notation, precision)
                                : print_plainly(text, shown, notation, precision);
    if (spec->type == '%')
        *end++ = '%';
    for (; is_one_of(spec->type, "EFG") && text < end; text++)
        *text = (char)toupper(*text);
    return end;
}

static bool shows_zero(const char *digits, const char *end)
{
    while (digits < end && (*digits < '1' || *digits > '9'))
        digits++;
    return digits == end;
}

static void real_part(Part *part, const FormatSpec *spec, double real, Dtype dtype, int digits)
{
    char *end = spec->type || spec->precision >= 0
                    ? print_real(part->digits, spec, fabs(real))
                    : number_format_real(part->digits, fabs(real), dtype_to_real(dtype), digits);
    bool drops_sign = spec->no_negative_zero && isfinite(real) && shows_zero(part->digits, end);
    finish_part(part, end, signbit(real) && !isnan(real) && !drops_sign, spec->sign);
    part->whole = 0;
    while (part->whole < part->length && is_digit(part->digits[part->whole]))
        part->whole++;
}

static size_t part_width(const Part *part, const FormatSpec *spec, int zeros)
{
    int separators = spec->grouping && part->whole ? (part->whole + zeros - 1) / part->group : 0;
    return part->prefix_length + zeros + part->length + separators;
}

static void write_digits(TextBuilder *output, const Part *part, const FormatSpec *spec, int zeros)
{
    int grouped = spec->grouping ? part->whole : 0;
    for (int index = -zeros; index < grouped; index++) {
        text_add_character(output, index < 0 ? '0' : part->digits[index]);
        int left = grouped - 1 - index;
        if (grouped && left && left % part->group == 0)
            text_add_character(output, spec->grouping);
    }
    text_add(output, part->digits + grouped, part->length - grouped);
}

static void write_part(TextBuilder *output, const Part *part, const FormatSpec *spec)
{
    /* Leading zeros are digits, and so are grouped. */
    int zeros = 0;
    while (spec->align == '=' && *spec->fill == '0' &&
           (int)part_width(part, spec, zeros) < spec->width)
        zeros++;
    text_add_short(output, spec->align == '=' ? part->prefix : "");
    int64_t after = pad_before(output, spec, spec->align, part_width(part, spec, zeros));
    text_add_short(output, spec->align == '=' ? "" : part->prefix);
    write_digits(output, part, spec, zeros);
    write_fill(output, spec, after);
}

static void write_complex(TextBuilder *output, const FormatSpec *spec, Number z, Dtype dtype,
                          int digits)
{
    Part parts[2] = {};
    FormatSpec signed_spec = *spec;
    bool omits_real = !spec->type && z.real == 0 && !signbit(z.real);
    signed_spec.sign = omits_real ? spec->sign : '+';
    if (!omits_real)
        real_part(&parts[0], spec, z.real, dtype, digits);
    real_part(&parts[1], &signed_spec, z.imag, dtype, digits);
    int64_t after = pad_before(output, spec, spec->align,
                               part_width(&parts[0], spec, 0) + part_width(&parts[1], spec, 0) + 1);
    for (int index = 0; index < 2; index++) {
        text_add_short(output, parts[index].prefix);
        write_digits(output, &parts[index], spec, 0);
    }
    text_add_character(output, 'j');
    write_fill(output, spec, after);
}

bool format_number(TextBuilder *output, const FormatSpec *spec, Number number, Dtype dtype,
                   int digits)
{
    bool wants_integer = is_one_of(spec->type, "bdoxX");
    if (spec->type == 's' || (wants_integer && !number_is_exact(number)) ||
        (number.category == CATEGORY_COMPLEX && (spec->type == '%' || spec->align == '=')))
        return context_fail(output->context, "this format does not suit the %s number %s",
                            number.category == CATEGORY_COMPLEX    ? "complex"
                            : number.category == CATEGORY_FLOATING ? "floating"
                                                                   : "integral",
                            number_text(number).text);
    if (wants_integer && spec->precision >= 0)
        return context_fail(output->context, "the format '%c' takes no precision", spec->type);
    if (number.category == CATEGORY_COMPLEX) {
        write_complex(output, spec, number, dtype, digits);
        return true;
    }
    Part part;
    if (wants_integer ||
        (number_is_exact(number) && spec->precision < 0 && (!spec->type || spec->type == 'n')))
        integer_part(&part, spec, number.integer);
    else
        real_part(&part, spec, number_real(number), dtype, digits);
    write_part(output, &part, spec);
    return true;
}
