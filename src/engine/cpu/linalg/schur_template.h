/* Template: the square root and the logarithm of a matrix. See dense_template.h.
 *
 * With A = Q T Q^H and T triangular, f(A) = Q f(T) Q^H. As f(A^T) = f(A)^T, the order of the
 * elements does not matter. */

#if PARTS == 2
/* In place, column by column (Bjorck and Hammarling, 1983). */
static Defect TYPED(triangular_root)(T *t, int64_t n)
{
    for (int64_t j = 0; j < n && !interrupt_requested; j++) {
        T *column = t + j * n;
        column[j] = sqrt(column[j]);
        for (int64_t i = j - 1; i >= 0; i--) {
            T sum = t[i * n + i] + column[j];
            if (column[i] == 0)
                continue;
            if (sum == 0)
                return DEFECT_NO_ROOT;
            column[i] /= sum;
            BLAS(axpy)((int)i, &(T){-column[i]}, t + i * n, 1, column, 1);
        }
    }
    return DEFECT_NONE;
}

static void TYPED(add_to_diagonal)(T *a, int64_t n, REAL value)
{
    for (int64_t k = 0; k < n; k++)
        a[k * n + k] += value;
}

/* Adds weight (I + node X)^-1 X to `sum`. */
static void TYPED(add_fraction)(T *sum, const T *x, REAL node, REAL weight, T *spare[2], int n)
{
    for (int64_t at = 0; at < (int64_t)n * n; at++) {
        spare[0][at] = node * x[at];
        spare[1][at] = x[at];
    }
    TYPED(add_to_diagonal)(spare[0], n, 1);
    BLAS(trsm)(CblasColMajor, CblasLeft, CblasUpper, CblasNoTrans, CblasNonUnit, n, n,
               BLAS_SCALAR(weight), spare[0], n, spare[1], n);
    for (int64_t at = 0; at < (int64_t)n * n; at++)
        sum[at] += spare[1][at];
}

/* Inverse scaling and squaring (Higham, 2008, chapter 11): square roots bring T within 1/4 of the
 * identity, where log(I + X), the integral of (I + t X)^-1 X over [0, 1], needs only seven points
 * of Gauss's rule. */
static Defect TYPED(triangular_log)(Task *task, T *t)
{
    static const double nodes[] = {0.0254460438286207, 0.12923440720030277, 0.2970774243113014,
                                   0.5};
    static const double weights[] = {0.06474248308443485, 0.13985269574463833, 0.19091502525255948,
                                     0.2089795918367347};
    int64_t n = task->n;
    T *x = TYPED(scratch)(task, n, n), *diagonal = TYPED(scratch)(task, n, 1);
    T *spare[2] = {TYPED(scratch)(task, n, n), TYPED(scratch)(task, n, n)};
    if (!x || !diagonal || !spare[0] || !spare[1])
        return DEFECT_NO_MEMORY;
    for (int64_t k = 0; k < n; k++)
        diagonal[k] = log(t[k * n + k]);

    int roots = 0;
    for (;; roots++) {
        TYPED(copy)(x, t, n, n);
        TYPED(add_to_diagonal)(x, n, -1);
        double distance = TYPED(norm)(x, n);
        if (distance <= 0.25 || interrupt_requested)
            break;
        if (isnan(distance) || TYPED(triangular_root)(t, n))
            return DEFECT_OVERFLOW;
    }
    TYPED(fill_diagonal)(t, n, n, 0);
    for (int point = 0; point < 7; point++) {
        int mirrored = least_of(point, 6 - point);
        REAL node = (REAL)(point == mirrored ? nodes[point] : 1 - nodes[mirrored]);
        TYPED(add_fraction)(t, x, node, (REAL)weights[mirrored], spare, task->n);
    }
    TYPED(shift)(t, n * n, roots);
    for (int64_t k = 0; k < n; k++) /* the roots have cost the diagonal its digits */
        t[k * n + k] = diagonal[k];
    return DEFECT_NONE;
}

static Defect TYPED(schur)(Task *task, Z *t, Z *q)
{
    int n = task->n, sorted;
    T *values = TYPED(scratch)(task, n, 1);
    if (!values)
        return DEFECT_NO_MEMORY;
    TYPED(copy)(t, task->a, n, n);
    return verdict(LAPACK(gees, 'V', 'N', nullptr, n, t, n, &sorted, values, q, n),
                   DEFECT_NO_CONVERGENCE);
}
#else
/* (x, y) = (c x + s y, conj(c) y - s x), for `count` pairs that lie a step apart. */
static void TYPED(rotate)(Z *x, Z *y, int64_t count, int64_t step, Z c, REAL s)
{
    for (int64_t at = 0; at < count * step; at += step) {
        Z first = x[at];
        x[at] = c * first + s * y[at];
        y[at] = conj(c) * y[at] - s * first;
    }
}

/* The real Schur form costs a third of the complex one, and keeps real eigenvalues real. A rotation
 * then splits each block that holds a conjugate pair. */
static Defect TYPED(schur)(Task *task, Z *t, Z *q)
{
    int64_t n = task->n;
    int sorted;
    T *form = task->out[0], *basis = TYPED(scratch)(task, n, n + 2);
    if (!basis)
        return DEFECT_NO_MEMORY;
    T *real = basis + n * n, *imag = real + n;
    TYPED(copy)(form, task->a, n, n);
    int info = LAPACK(gees, 'V', 'N', nullptr, n, form, n, &sorted, real, imag, basis, n);
    for (int64_t at = 0; at < n * n; at++) {
        t[at] = form[at];
        q[at] = basis[at];
    }
    for (int64_t k = 0; k < n && info == 0; k++) {
        if (imag[k] <= 0)
            continue;
        REAL below = form[k * n + k + 1], length = hypot(imag[k], below), s = below / length;
        Z c = __builtin_complex((REAL)0, imag[k] / length), *left = t + k * n, *right = left + n;
        TYPED(rotate)(left + k, left + k + 1, n - k, n, conj(c), s);
        TYPED(rotate)(left, right, k + 2, 1, c, s);
        TYPED(rotate)(q + k * n, q + (k + 1) * n, n, 1, c, s);
        left[k] = __builtin_complex(real[k], imag[k]);
        left[k + 1] = 0;
        right[k + 1] = conj(left[k]);
    }
    return verdict(info, DEFECT_NO_CONVERGENCE);
}
#endif

/* Judges an eigenvalue, of which `noise` is rounding. A positive semi-definite matrix often has
 * some just below zero, and still a real root. */
static Defect TYPED(admit)(Z *value, REAL noise, bool logarithm)
{
    bool negative = cimag(*value) == 0 && creal(*value) < 0;
    if (negative && creal(*value) >= -noise && (PARTS == 1 || !logarithm))
        *value = 0;
    if (*value == 0)
        return logarithm ? DEFECT_SINGULAR : DEFECT_NONE;
    return negative && PARTS == 1 ? DEFECT_NOT_REAL : DEFECT_NONE;
}

/* Here T is diagonal and real, and far cheaper to find. */
static Defect TYPED(hermitian_function)(Task *task, bool logarithm)
{
    int64_t n = task->n;
    T *q = TYPED(scratch)(task, n, n), *scaled = TYPED(scratch)(task, n, n);
    REAL *values = task_scratch(task, n, sizeof *values);
    if (!q || !scaled || !values)
        return DEFECT_NO_MEMORY;
    TYPED(copy)(q, task->a, n, n);
    Defect defect = TYPED(diagonalise)(task, q, values, true);
    for (int64_t k = 0; k < n && !defect; k++) {
        Z value = values[k];
        defect = TYPED(admit)(&value, (REAL)task->options->tolerance * values[n - 1], logarithm);
        T image = (T)(logarithm ? log(value) : sqrt(value));
        for (int64_t at = k * n; at < (k + 1) * n; at++)
            scaled[at] = q[at] * image;
    }
    if (!defect)
        TYPED(multiply)(task->out[0], scaled, q, CblasConjTrans, 0, task->n);
    return defect;
}

/* Whether each element mirrors its twin but for rounding, on the scale of their diagonal. */
static bool TYPED(is_hermitian)(const T *a, int64_t n)
{
    for (int64_t row = 0; row < n; row++)
        for (int64_t column = 0; column <= row; column++) {
            REAL scale = sqrt(SIZE(a[row * n + row])) * sqrt(SIZE(a[column * n + column]));
            if (SIZE(a[row * n + column] - CONJ(a[column * n + row])) > 8 * EPSILON * scale)
                return false;
        }
    return true;
}

static Defect TYPED(schur_function)(Task *task)
{
    int64_t n = task->n;
    bool logarithm = task->call->routine == ROUTINE_MATRIX_LOG;
    if (TYPED(is_hermitian)(task->a, n))
        return TYPED(hermitian_function)(task, logarithm);

    Z *t = AS_COMPLEX(scratch)(task, n, n), *q = AS_COMPLEX(scratch)(task, n, n);
    Z *product = AS_COMPLEX(scratch)(task, n, n);
    Defect defect = t && q && product ? TYPED(schur)(task, t, q) : DEFECT_NO_MEMORY;
    REAL largest = 0;
    for (int64_t k = 0; k < n && !defect; k++)
        largest = fmax(largest, fabs(t[k * n + k]));
    for (int64_t k = 0; k < n && !defect; k++)
        defect = TYPED(admit)(&t[k * n + k], (REAL)task->options->tolerance * largest, logarithm);
    if (!defect)
        defect =
            logarithm ? AS_COMPLEX(triangular_log)(task, t) : AS_COMPLEX(triangular_root)(t, n);
    if (defect)
        return defect;

    AS_COMPLEX(multiply)(product, q, t, CblasNoTrans, 0, task->n);
    AS_COMPLEX(multiply)(t, product, q, CblasConjTrans, 0, task->n);
    for (int64_t at = 0; at < n * n; at++)
        ((T *)task->out[0])[at] = (T)t[at];
    return DEFECT_NONE;
}
