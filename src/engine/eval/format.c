/* Python's format specifications, for one number or string. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/core/number_text.h"
#include "engine/eval/text.h"
#include "engine/lang/source_text.h"

enum { LONGEST_PRECISION = 400, LONGEST_WIDTH = 1 << 20 };

/* Holds the 309 whole digits of a double and the longest fraction. */
enum { PART_SIZE = 320 + LONGEST_PRECISION };

static const char *read_count(const char *text, int *count)
{
    char *end;
    long number = strtol(text, &end, 10);
    *count = number > LONGEST_WIDTH ? LONGEST_WIDTH + 1 : (int)number;
    return end;
}

static char read_one_of(const char **text, const char *choices)
{
    return **text && strchr(choices, **text) ? *(*text)++ : '\0';
}

bool format_spec_parse(Context *context, const char *text, FormatSpec *spec)
{
    const char *at = text;
    *spec = (FormatSpec){.width = -1, .precision = -1};
    size_t fill = *at ? 1 : 0;
    while (fill && fill < sizeof spec->fill - 1 && utf8_is_continuation(at[fill]))
        fill++;
    if (at[fill] && strchr("<>^=", at[fill])) {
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
    if (isdigit((uint8_t)*at))
        at = read_count(at, &spec->width);
    spec->grouping = read_one_of(&at, ",_");
    if (*at == '.' && isdigit((uint8_t)at[1]))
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

static void write_fill(FILE *output, const FormatSpec *spec, int64_t count)
{
    while (count-- > 0)
        fputs(*spec->fill ? spec->fill : " ", output);
}

/* Writes what goes before a text that is `width` characters wide, and gives the rest. */
static int64_t pad_before(FILE *output, const FormatSpec *spec, char align, size_t width)
{
    int64_t missing = spec->width - (int64_t)width;
    int64_t before = align == '<' ? 0 : align == '^' ? missing / 2 : missing;
    write_fill(output, spec, before);
    return missing - before;
}

bool format_text(Context *context, FILE *output, const FormatSpec *spec, const char *text,
                 size_t length)
{
    if (spec->type && spec->type != 's')
        return context_fail(context, "the format '%c' is for numbers, not text", spec->type);
    size_t kept = 0, characters = 0;
    for (; kept < length; kept++)
        if (!utf8_is_continuation(text[kept]) && characters++ == (size_t)spec->precision) {
            characters--;
            break;
        }
    char align = spec->align && spec->align != '=' ? spec->align : '<';
    int64_t after = pad_before(output, spec, align, characters);
    fwrite(text, 1, kept, output);
    write_fill(output, spec, after);
    return true;
}

/* One real number, in the pieces between which padding and separators go. */
typedef struct Part {
    char prefix[4]; /* the sign, and 0x or its like */
    int whole;      /* how many digits, from the first, are grouped */
    int group;
    char digits[PART_SIZE];
} Part;

static void set_sign(Part *part, bool is_negative, char sign)
{
    *part->prefix = is_negative ? '-' : sign == '-' ? '\0' : sign;
}

static void integer_part(Part *part, const FormatSpec *spec, __int128 integer)
{
    char type = spec->type ? spec->type : 'd';
    int base = type == 'b' ? 2 : type == 'o' ? 8 : tolower(type) == 'x' ? 16 : 10;
    unsigned __int128 rest = integer < 0 ? -(unsigned __int128)integer : (unsigned __int128)integer;
    char reversed[128];
    do
        reversed[part->whole++] =
            (type == 'X' ? "0123456789ABCDEF" : "0123456789abcdef")[rest % base];
    while ((rest /= base));
    for (int index = 0; index < part->whole; index++)
        part->digits[index] = reversed[part->whole - 1 - index];
    part->group = base == 10 ? 3 : 4;
    set_sign(part, integer < 0, spec->sign);
    if (spec->alternate && base != 10)
        memcpy(part->prefix + strlen(part->prefix), (char[]){'0', type}, 2);
}

static void print_real(char *text, const FormatSpec *spec, double magnitude)
{
    int precision = spec->precision < 0 ? 6 : spec->precision;
    bool keeps = spec->alternate;
    switch (tolower(spec->type)) {
    case 'e': snprintf(text, PART_SIZE, keeps ? "%#.*e" : "%.*e", precision, magnitude); break;
    case 'f': snprintf(text, PART_SIZE, keeps ? "%#.*f" : "%.*f", precision, magnitude); break;
    case '%': snprintf(text, PART_SIZE, "%.*f%%", precision, 100 * magnitude); break;
    default: snprintf(text, PART_SIZE, keeps ? "%#.*g" : "%.*g", precision, magnitude); break;
    }
    for (; isupper((uint8_t)spec->type) && *text; text++)
        *text = (char)toupper(*text);
}

static void real_part(Part *part, const FormatSpec *spec, double real, Dtype dtype, int digits)
{
    if (spec->type || spec->precision >= 0)
        print_real(part->digits, spec, fabs(real));
    else
        number_format(part->digits, number_float(fabs(real)), dtype_to_real(dtype), digits);
    bool shows_zero = isfinite(real) && strcspn(part->digits, "123456789") == strlen(part->digits);
    set_sign(part, signbit(real) && !isnan(real) && !(shows_zero && spec->no_negative_zero),
             spec->sign);
    part->whole = (int)strspn(part->digits, "0123456789");
    part->group = 3;
}

static size_t part_width(const Part *part, const FormatSpec *spec, int zeros)
{
    int separators = spec->grouping && part->whole ? (part->whole + zeros - 1) / part->group : 0;
    return strlen(part->prefix) + zeros + strlen(part->digits) + separators;
}

static void write_digits(FILE *output, const Part *part, const FormatSpec *spec, int zeros)
{
    for (int index = -zeros; index < part->whole; index++) {
        fputc(index < 0 ? '0' : part->digits[index], output);
        int left = part->whole - 1 - index;
        if (spec->grouping && part->whole && left && left % part->group == 0)
            fputc(spec->grouping, output);
    }
    fputs(part->digits + part->whole, output);
}

static void write_part(FILE *output, const Part *part, const FormatSpec *spec)
{
    /* Leading zeros are digits, and so are grouped. */
    int zeros = 0;
    while (spec->align == '=' && *spec->fill == '0' &&
           (int)part_width(part, spec, zeros) < spec->width)
        zeros++;
    fputs(spec->align == '=' ? part->prefix : "", output);
    int64_t after = pad_before(output, spec, spec->align, part_width(part, spec, zeros));
    fputs(spec->align == '=' ? "" : part->prefix, output);
    write_digits(output, part, spec, zeros);
    write_fill(output, spec, after);
}

static void write_complex(FILE *output, const FormatSpec *spec, Number z, Dtype dtype, int digits)
{
    Part parts[2] = {0};
    FormatSpec signed_spec = *spec;
    bool omits_real = !spec->type && z.real == 0 && !signbit(z.real);
    signed_spec.sign = omits_real ? spec->sign : '+';
    if (!omits_real)
        real_part(&parts[0], spec, z.real, dtype, digits);
    real_part(&parts[1], &signed_spec, z.imag, dtype, digits);
    int64_t after = pad_before(output, spec, spec->align,
                               part_width(&parts[0], spec, 0) + part_width(&parts[1], spec, 0) + 1);
    for (int index = 0; index < 2; index++) {
        fputs(parts[index].prefix, output);
        write_digits(output, &parts[index], spec, 0);
    }
    fputc('j', output);
    write_fill(output, spec, after);
}

bool format_number(Context *context, FILE *output, const FormatSpec *spec, Number number,
                   Dtype dtype, int digits)
{
    bool wants_integer = spec->type && strchr("bdoxX", spec->type);
    if (spec->type == 's' || (wants_integer && !number_is_exact(number)) ||
        (number.category == CATEGORY_COMPLEX && (spec->type == '%' || spec->align == '=')))
        return context_fail(context, "this format does not suit the %s number %s",
                            number.category == CATEGORY_COMPLEX    ? "complex"
                            : number.category == CATEGORY_FLOATING ? "floating"
                                                                   : "integral",
                            number_text(number).text);
    if (wants_integer && spec->precision >= 0)
        return context_fail(context, "the format '%c' takes no precision", spec->type);
    if (number.category == CATEGORY_COMPLEX) {
        write_complex(output, spec, number, dtype, digits);
        return true;
    }
    Part part = {0};
    if (wants_integer ||
        (number_is_exact(number) && spec->precision < 0 && (!spec->type || spec->type == 'n')))
        integer_part(&part, spec, number.integer);
    else
        real_part(&part, spec, number_real(number), dtype, digits);
    write_part(output, &part, spec);
    return true;
}
