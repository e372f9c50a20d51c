#include "repl/cell.h"

#include <math.h>
#include <string.h>

enum { ALL_DIGITS = 17 };

/* The width of " + " and "j". */
enum { IMAGINARY_TRIM = 4 };

/* Whole numbers below this are written out; larger ones would only widen their column. */
static const double long_whole = 1e10;

static void format_part(char *text, double part, Dtype dtype, int precision)
{
    Number number = number_float(part);
    bool is_whole = part == floor(part);
    char exact[NUMBER_TEXT_SIZE];
    number_format(exact, number, dtype, 0);
    if (precision == 0 || !isfinite(part) || (is_whole && fabs(part) < long_whole)) {
        number_format(text, number, dtype, is_whole && fabs(part) < long_whole ? ALL_DIGITS : 0);
        return;
    }
    do
        number_format(text, number, dtype, precision++);
    while (!is_whole && !strchr(text, '.') && !strstr(text, "e-") && precision <= ALL_DIGITS);

    /* A narrow dtype has fewer digits to show: float16's 0.1 is not 0.0999756. */
    if (strlen(exact) < strlen(text))
        memcpy(text, exact, sizeof exact);
}

Cell cell_of(Number number, Dtype dtype, int precision)
{
    Cell cell = {0};
    if (number.category == CATEGORY_BOOLEAN)
        return number.integer ? (Cell){"True"} : (Cell){"False"};
    if (number.category == CATEGORY_INTEGRAL) {
        number_format(cell.real, number, dtype, 0);
        return cell;
    }
    Dtype part = dtype_to_real(dtype);
    format_part(cell.real, number.real, part, precision);
    if (number.category == CATEGORY_COMPLEX) {
        char magnitude[NUMBER_TEXT_SIZE];
        format_part(magnitude, fabs(number.imag), part, precision);
        cell.imag[0] = signbit(number.imag) && !isnan(number.imag) ? '-' : '+';
        memcpy(cell.imag + 1, magnitude, strlen(magnitude));
    }
    return cell;
}

static Column measure(const Cell *cell)
{
    int length = (int)strlen(cell->real);
    bool is_word = cell->real[0] == 'T' || cell->real[0] == 'F';
    int whole = is_word ? length : (int)strcspn(cell->real, ".e");
    int imag = cell->imag[0] ? (int)strlen(cell->imag + 1) + IMAGINARY_TRIM : 0;
    return (Column){whole, length - whole, imag};
}

void cell_print(const Cell *cell, const Column *column, bool pad_right)
{
    Column own = measure(cell);
    printf("%*s%s", column->whole - own.whole, "", cell->real);
    int padding = column->fraction - own.fraction;
    if (own.imag) {
        printf("%*s %c %sj", padding, "", cell->imag[0], cell->imag + 1);
        padding = column->imag - own.imag;
    }
    if (pad_right)
        printf("%*s", padding, "");
}

void column_admit(Column *column, const Cell *cell)
{
    Column own = measure(cell);
    column->whole = own.whole > column->whole ? own.whole : column->whole;
    column->fraction = own.fraction > column->fraction ? own.fraction : column->fraction;
    column->imag = own.imag > column->imag ? own.imag : column->imag;
}

int column_width(const Column *column)
{
    return column->whole + column->fraction + column->imag;
}
