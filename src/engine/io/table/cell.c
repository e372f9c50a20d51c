#include "engine/io/table/cell.h"

#include <strings.h>

#include "engine/core/number_text.h"

enum { LONGEST_RESPELT = 256, LONGEST_PAIR = 256 };

static const char no_break_space[] = "\xc2\xa0", narrow_space[] = "\xe2\x80\xaf",
                  minus_sign[] = "\xe2\x88\x92", apostrophe[] = "\xe2\x80\x99";

/* The length of `token` if the text begins with it, else 0. */
static size_t match(const char *text, const char *end, const char *token)
{
    size_t length = strlen(token);
    return (size_t)(end - text) >= length && memcmp(text, token, length) == 0 ? length : 0;
}

static bool is_blank(char character)
{
    return character == ' ' || character == '\t';
}

static const char *skip_padding(char separator, const char *text, const char *end)
{
    for (;;) {
        if (text < end && (*text == ' ' || (*text == '\t' && separator != '\t')))
            text++;
        else if (match(text, end, no_break_space))
            text += strlen(no_break_space);
        else
            return text;
    }
}

static const char *trim_padding(const char *begin, const char *end)
{
    for (;;) {
        if (end > begin && is_blank(end[-1]))
            end--;
        else if (end - begin >= 2 && match(end - 2, end, no_break_space))
            end -= strlen(no_break_space);
        else
            return end;
    }
}

/* A spreadsheet's error values begin with "#" too, and must not take their row with them. */
static bool begins_comment(const char *text, const char *end)
{
    static const char *const errors[] = {"#N/A",   "#DIV/0!", "#VALUE!", "#NUM!",   "#REF!",
                                         "#NAME?", "#NULL!",  "#SPILL!", "#ERROR!", "#CALC!"};
    if (text == end || *text != '#')
        return false;
    for (int index = 0; index < COUNT_OF(errors); index++)
        if (match(text, end, errors[index]))
            return false;
    return true;
}

const char *line_skip_any(Dialect dialect, const char *text, const char *end)
{
    const char *at = skip_padding(dialect.separator, text, end);
    if (begins_comment(skip_padding(' ', at, end), end))
        return line_after(at, end);
    while (!is_line_end(at, end)) {
        if (*at != dialect.separator && !match(at, end, "\"\""))
            return text;
        at = skip_padding(dialect.separator, at + (*at == '"' ? 2 : 1), end);
    }
    return line_after(at, end);
}

/* Where the "i", "j", "im" or "*im" at `text` ends; `text` if there is none. */
static const char *skip_imaginary_unit(const char *text, const char *end)
{
    const char *unit = text + match(text, end, "*");
    if (match(unit, end, "im"))
        return unit + 2;
    return unit < end && (*unit == 'i' || *unit == 'j' || *unit == 'I' || *unit == 'J') ? unit + 1
                                                                                        : text;
}

static const char *scan_part(const char *text, const char *end, bool single, double *part)
{
    Number number = number_float(0);
    const char *after = scan_real(text, end, single, &number);
    *part = number_real(number);
    return after;
}

/* Reads "+2j" or " + 2im", which may follow a real part, and returns its end; `text` if it is not
 * there. The sign has space on both sides or on neither, so that "1 -2j" stays two cells. */
static const char *scan_imaginary(const char *text, const char *end, bool single, double *imag)
{
    const char *sign = skip_padding('\t', text, end);
    if (sign == end || (*sign != '+' && *sign != '-'))
        return text;
    const char *digits = skip_padding('\t', sign + 1, end);
    const char *unit = scan_part(digits, end, single, imag);
    const char *after = skip_imaginary_unit(unit, end);
    if (*sign == '-')
        *imag = -*imag;
    return (sign > text) == (digits > sign + 1) && unit > digits && after > unit ? after : text;
}

/* 1.5, 2j or 1+2j. */
static bool parse_sum(const char *begin, const char *end, bool single, Number *number)
{
    const char *at = scan_real(begin, end, single, number);
    if (at == begin || at == end)
        return at > begin;
    double first = number_real(*number), imag = 0;
    bool is_imaginary = skip_imaginary_unit(at, end) == end;
    bool valid = is_imaginary || scan_imaginary(at, end, single, &imag) == end;
    *number = is_imaginary ? number_complex(0, first) : number_complex(first, imag);
    return valid;
}

/* (1+2j) or (1,2). A lone (5) is an accountant's -5, and is no number here. */
static bool parse_parenthesized(const char *begin, const char *end, bool single, Number *number)
{
    begin = skip_padding(' ', begin + 1, end - 1);
    end = trim_padding(begin, end - 1);
    double real, imag;
    const char *comma = skip_padding(' ', scan_part(begin, end, single, &real), end);
    if (comma == begin || !match(comma, end, ","))
        return parse_sum(begin, end, single, number) && number->category == CATEGORY_COMPLEX;
    const char *second = skip_padding(' ', comma + 1, end);
    bool valid = scan_part(second, end, single, &imag) == end && second < end;
    *number = number_complex(real, imag);
    return valid;
}

static bool parse_number(const char *begin, const char *end, bool single, Number *number)
{
    return *begin == '(' && end[-1] == ')' ? parse_parenthesized(begin, end, single, number)
                                           : parse_sum(begin, end, single, number);
}

/* Tries again with Fortran's exponents, typographers' minus and decimal commas spelt as in C. */
static bool parse_respelt(Dialect dialect, Cell *cell)
{
    char copy[LONGEST_RESPELT], *out = copy;
    bool changed = false;
    if (cell->end - cell->begin > LONGEST_RESPELT)
        return false;
    for (const char *at = cell->begin; at < cell->end; at++) {
        char character = *at;
        if (match(at, cell->end, minus_sign)) {
            character = '-';
            at += strlen(minus_sign) - 1;
        } else if (character == ',' && dialect.separator == ';') {
            character = '.';
        } else if (character == 'D' || character == 'd') {
            character = 'e';
        }
        changed |= character != *at;
        *out++ = character;
    }
    return changed && parse_number(copy, out, dialect.single, &cell->number);
}

/* Such as 1,234 or 1 234 or 1;2: surely no label, but there is no telling what number or numbers.
 * Dates and times have "-", "/" or ":" inside, or only dots. */
static bool is_ambiguous(const char *text, const char *end)
{
    bool has_digit = false, has_gap = false, may_sign = true;
    for (size_t length; text < end; text += length ? length : 1) {
        length = match(text, end, no_break_space) + match(text, end, narrow_space) +
                 match(text, end, apostrophe);
        bool is_gap = length || (*text && strchr(",;' \t", *text));
        bool is_exponent = has_digit && (*text | ' ') == 'e';
        bool is_sign = *text == '-' || *text == '+';
        if (!is_gap && !is_digit(*text) && *text != '.' && !is_exponent && !(is_sign && may_sign) &&
            !(has_digit && (*text == 'j' || *text == 'i')))
            return false;
        has_digit |= is_digit(*text);
        has_gap |= is_gap;
        may_sign = is_gap || is_exponent;
    }
    return has_digit && has_gap;
}

Marks marks_of(const char *begin, const char *end)
{
    begin += *begin == '-' || *begin == '+';
    Marks marks = 0;
    for (const char *at = begin; at < end; at++) {
        bool groups = at > begin && at - begin <= 3 && *begin != '0' && end - at == 4 &&
                      is_digit(at[2]) && is_digit(at[1]);
        marks |= *at == ',' ? MARK_COMMA : *at != '.' ? 0 : groups ? MARK_GROUPING : MARK_POINT;
    }
    return marks || !is_digit(*begin) ? marks : MARK_NONE;
}

static bool is_missing(const char *text, const char *end)
{
    return (end - text == 2 && match(text, end, "NA")) ||
           (end - text == 4 && strncasecmp(text, "null", 4) == 0);
}

static CellKind classify(Dialect dialect, Cell *cell)
{
    const char *begin = cell->begin, *end = cell->end;
    if (begin == end)
        return CELL_EMPTY;
    if (parse_number(begin, end, dialect.single, &cell->number))
        return CELL_NUMBER;
    if ((!is_letter(*begin) || match(begin, end, minus_sign)) && parse_respelt(dialect, cell))
        return CELL_NUMBER;
    return is_missing(begin, end)     ? CELL_MISSING
           : is_ambiguous(begin, end) ? CELL_AMBIGUOUS
                                      : CELL_WORD;
}

/* The closing quote of a cell whose text begins at `text`, or null. */
static const char *find_closing_quote(const char *text, const char *end)
{
    for (; (text = memchr(text, '"', (size_t)(end - text))); text += 2)
        if (!match(text, end, "\"\""))
            break;
    return text;
}

/* The end of a complex number at `text`, which may hold a separator; `text` if there is none. */
static const char *skip_complex(Dialect dialect, const char *text, const char *end)
{
    Number number;
    double part;
    if (match(text, end, "(")) {
        const char *at = text;
        while (!is_line_end(at, end) && *at != ')' && at - text < LONGEST_PAIR)
            at++;
        Cell cell = {.begin = text, .end = at + 1};
        bool is_closed = match(at, end, ")");
        return is_closed && classify(dialect, &cell) == CELL_NUMBER ? at + 1 : text;
    }
    const char *after = dialect.separator == ' ' ? scan_real(text, end, false, &number) : text;
    return after > text ? scan_imaginary(after, end, false, &part) : text;
}

/* Inside a cell, "#" begins a comment after a number or as a word of its own: not in "Item #3". */
static bool comment_interrupts(Dialect dialect, const char *begin, const char *at, const char *end)
{
    if (at == begin || !begins_comment(at, end))
        return false;
    if (is_blank(at[-1]) && at + 1 < end && at[1] == ' ')
        return true;
    Cell before = {.begin = begin, .end = trim_padding(begin, at)};
    return at[-1] != '.' && at - begin < LONGEST_RESPELT &&
           classify(dialect, &before) == CELL_NUMBER; /* not 1.#INF */
}

static const char *find_cell_end(Dialect dialect, const char *begin, const char *at,
                                 const char *end)
{
    char twin = dialect.separator == ' ' ? '\t' : dialect.separator;
    while (!is_line_end(at, end) && *at != dialect.separator && *at != twin &&
           (*at != '#' || !comment_interrupts(dialect, begin, at, end)))
        at++;
    return at;
}

const char *cell_read_any(Dialect dialect, const char *text, const char *end, Cell *cell)
{
    text = skip_padding(dialect.separator, text, end);
    *cell = (Cell){number_float(NAN), text, end, CELL_UNFINISHED, 0, match(text, end, "\""), true};
    const char *quote = cell->is_quoted ? find_closing_quote(text + 1, end) : nullptr;
    if (cell->is_quoted && !quote)
        return end;
    const char *inner_end =
        quote ? quote : find_cell_end(dialect, text, skip_complex(dialect, text, end), end);
    const char *at = skip_padding(dialect.separator, inner_end + cell->is_quoted, end);

    cell->begin = skip_padding(' ', text + cell->is_quoted, inner_end);
    cell->end = trim_padding(cell->begin, inner_end);
    if (cell->end - cell->begin >= 2 && *cell->begin == '\'' && cell->end[-1] == '\'') {
        cell->begin++;
        cell->end--;
    }
    cell->kind = classify(dialect, cell);
    cell->ends_row = is_line_end(at, end) || begins_comment(at, end);
    if (quote && !cell->ends_row &&
        (dialect.separator == ' ' ? at == quote + 1 : *at != dialect.separator)) {
        cell->kind = CELL_MISQUOTED;
        cell->ends_row = true;
    }
    if (cell->kind != CELL_NUMBER)
        cell->number = number_float(NAN);
    else if (dialect.separator == ';')
        cell->marks = marks_of(cell->begin, cell->end);
    return cell->ends_row ? line_after(at, end) : at + (dialect.separator != ' ');
}
