#include "repl/numeral.h"

#include <math.h>
#include <string.h>

enum { ALL_DIGITS = 17 };

/* The width of " + " and "j". */
enum { IMAGINARY_TRIM = 4 };

/* Whole numbers below this are written out; larger ones would only widen their column. */
static constexpr double long_whole = 1e10;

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

Numeral numeral_of(Number number, Dtype dtype, int precision)
{
    Numeral numeral = {};
    if (number.category == CATEGORY_BOOLEAN)
        return number.integer ? (Numeral){"True"} : (Numeral){"False"};
    if (number.category == CATEGORY_INTEGRAL) {
        number_format(numeral.real, number, dtype, 0);
        return numeral;
    }
    Dtype part = dtype_to_real(dtype);
    format_part(numeral.real, number.real, part, precision);
    if (number.category == CATEGORY_COMPLEX) {
        char magnitude[NUMBER_TEXT_SIZE];
        format_part(magnitude, fabs(number.imag), part, precision);
        numeral.imag[0] = signbit(number.imag) && !isnan(number.imag) ? '-' : '+';
        memcpy(numeral.imag + 1, magnitude, strlen(magnitude));
    }
    return numeral;
}

static Column measure(const Numeral *numeral)
{
    int length = (int)strlen(numeral->real);
    bool is_word = numeral->real[0] == 'T' || numeral->real[0] == 'F';
    int whole = is_word ? length : (int)strcspn(numeral->real, ".e");
    int imag = numeral->imag[0] ? (int)strlen(numeral->imag + 1) + IMAGINARY_TRIM : 0;
    return (Column){whole, length - whole, imag};
}

void numeral_print(const Numeral *numeral, const Column *column, bool pad_right)
{
    Column own = measure(numeral);
    printf("%*s%s", column->whole - own.whole, "", numeral->real);
    int padding = column->fraction - own.fraction;
    if (own.imag) {
        printf("%*s %c %sj", padding, "", numeral->imag[0], numeral->imag + 1);
        padding = column->imag - own.imag;
    }
    if (pad_right)
        printf("%*s", padding, "");
}

void column_admit(Column *column, const Numeral *numeral)
{
    Column own = measure(numeral);
    column->whole = own.whole > column->whole ? own.whole : column->whole;
    column->fraction = own.fraction > column->fraction ? own.fraction : column->fraction;
    column->imag = own.imag > column->imag ? own.imag : column->imag;
}

int column_width(const Column *column)
{
    return column->whole + column->fraction + column->imag;
}
