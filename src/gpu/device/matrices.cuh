/* What the factorisations need beside their libraries. The text that includes this defines
 * Element. */

/* This thread's element, by its line in memory and its place along that line. */
struct Cell {
    Element *matrix;
    int64_t line, place, side;

    __forceinline__ explicit Cell(const MatrixArguments &arguments)
    {
        Division lines = divide(thread_number(), arguments.side);
        side = arguments.side.value;
        place = lines.remainder;
        line = divide(lines.quotient, arguments.side).remainder;
        matrix = (Element *)arguments.elements + (lines.quotient - line) * side;
    }

    __forceinline__ Pair<double> read(int64_t row, int64_t column) const
    {
        return Pair<double>(matrix[row * side + column]);
    }
};

__forceinline__ double larger_part_of(Pair<double> z)
{
    return fmax(fabs(z.re), fabs(z.im));
}

/* Raises the flag unless the matrices are plainly fit for use. A few elements stand in for the
 * largest, so it may be raised for a matrix that the host's exact test then lets pass. */
KERNEL find_suspects(const MatrixArguments __grid_constant__ arguments)
{
    if (thread_number() >= arguments.count)
        return;
    Pair<double> own = Pair<double>(((const Element *)arguments.elements)[thread_number()]);
    bool suspect = !is_finite(own);
    if (arguments.tolerance >= 0) {
        Cell cell(arguments);
        Pair<double> mirror = cell.read(cell.place, cell.line);
        double gap = fabs(own.re - mirror.re) + fabs(own.im + mirror.im);
        double scale = fmax(fmax(larger_part_of(own), fabs(cell.read(cell.line, cell.line).re)),
                            fabs(cell.read(cell.place, cell.place).re));
        suspect |= gap > 0.5 * arguments.tolerance * scale;
    }
    if (suspect)
        atomicMax(arguments.flags, 1);
}

__forceinline__ double size_of(Element element)
{
    Pair<double> z(element);
    return fabs(z.re) + fabs(z.im);
}

/* Flags the column-major LU factors in which a pivot is less than the rounding error of the sum
 * that made it. There is a thread for each pivot. */
KERNEL find_lost_pivots(const MatrixArguments __grid_constant__ arguments)
{
    int64_t n = arguments.side.value;
    if (thread_number() * n >= arguments.count)
        return;
    Division at = divide(thread_number(), arguments.side);
    int64_t k = at.remainder;
    const Element *factors = (const Element *)arguments.elements + at.quotient * n * n;
    double noise = 0;
    for (int64_t j = 0; j < k; j++)
        noise += arguments.tolerance * size_of(factors[j * n + k]) * size_of(factors[k * n + j]);
    if (size_of(factors[k * n + k]) < noise)
        atomicMax(&arguments.flags[at.quotient], 1);
}

KERNEL find_zero_pivots(const MatrixArguments __grid_constant__ arguments)
{
    int64_t n = arguments.side.value;
    if (thread_number() * n >= arguments.count)
        return;
    Division at = divide(thread_number(), arguments.side);
    if (size_of(((const Element *)arguments.elements)[thread_number() * n + at.remainder]) == 0)
        atomicMax(&arguments.flags[at.quotient], 1);
}

template <typename T> __forceinline__ void put(T &target, C128 z)
{
    target = (T)z.re;
}

template <typename Part> __forceinline__ void put(Pair<Part> &target, C128 z)
{
    target = Pair<double>(z.re, z.im);
}

/* Moves the magnitude of z into a running exponent. */
__forceinline__ C128 normalised(C128 z, int &exponent)
{
    int shift = is_finite_c128(z) ? complex_exponent(z) : 0;
    exponent += shift;
    return complex_ldexp(z, -shift);
}

/* There is a thread for each matrix. */
KERNEL multiply_pivots(const DeterminantArguments __grid_constant__ arguments)
{
    int64_t n = arguments.factors.side.value, matrix = thread_number();
    if (matrix * n * n >= arguments.factors.count)
        return;
    const Element *factors = (const Element *)arguments.factors.elements + matrix * n * n;
    bool singular = arguments.factors.flags[matrix];
    C128 product = make_c128(!singular, 0);
    int exponent = 0;
    for (int64_t k = 0; !singular && k < n; k++) {
        Pair<double> pivot(factors[k * n + k]);
        bool swapped = arguments.pivots[(matrix * n + k) * arguments.pivot_step] != k + 1;
        C128 factor = normalised(scale_c128({pivot.re, pivot.im}, swapped ? -1 : 1), exponent);
        product = normalised(quick_mul_c128(product, factor), exponent);
    }
    arguments.overflows[matrix] = !is_finite_c128(product);
    double size = hypot(product.re, product.im);
    if (!arguments.logarithms)
        product = complex_ldexp(product, exponent);
    else if (!singular)
        product = make_c128(product.re / size, product.im / size);
    if (arguments.logarithms)
        arguments.logarithms[matrix] = log(size) + exponent * MATH_LN2;
    put(((Element *)arguments.results)[matrix], product);
}

KERNEL set_identity(const MatrixArguments __grid_constant__ arguments)
{
    Cell cell(arguments);
    if (thread_number() < arguments.count)
        ((Element *)arguments.elements)[thread_number()] = Element(cell.line == cell.place);
}

/* Above the diagonal of row-major matrices. */
KERNEL clear_upper(const MatrixArguments __grid_constant__ arguments)
{
    Cell cell(arguments);
    if (thread_number() < arguments.count && cell.place > cell.line)
        ((Element *)arguments.elements)[thread_number()] = Element(0);
}

KERNEL list_matrices(const ListArguments __grid_constant__ arguments)
{
    if (thread_number() < arguments.count)
        arguments.list[thread_number()] = arguments.first + thread_number() * arguments.size;
}
