/* Template: singular values and eigenvalues. See dense_template.h. */

/* Overwrites the m by n `a`. U has p columns and V^H has q rows; null for neither. */
static Defect TYPED(decompose)(T *a, int m, int n, REAL *values, T *u, int p, T *vh, int q)
{
    double k = least_of(m, n), longer = greatest_of(m, n);
    if (u && 5 * k * k + 7 * k + (PARTS == 2 ? 2 * longer * k : longer) > INT32_MAX)
        return DEFECT_TOO_LARGE;
    char job = !u ? 'N' : p == m && q == n ? 'A' : 'S';
    return verdict(LAPACK(gesdd, job, m, n, a, m, values, u, m, vh, u ? q : 1),
                   DEFECT_NO_CONVERGENCE);
}

/* LAPACK is much faster on a tall matrix, so it is given whichever of A and A^T is that. */
static Defect TYPED(svd)(Task *task)
{
    int m = task->m, n = task->n, p = 0, q = 0;
    if (task->out[1]) {
        const Tensor *u = task->call->outputs[1], *vh = task->call->outputs[2];
        p = (int)u->shape[u->rank - 1];
        q = (int)vh->shape[vh->rank - 2];
    }
    T *a = m < n ? TYPED(scratch)(task, m, n) : TYPED(columns_of_a)(task);
    if (!a)
        return DEFECT_NO_MEMORY;
    if (m < n) {
        TYPED(copy)(a, task->a, m, n);
        return TYPED(decompose)(a, n, m, task->out[0], task->out[2], q, task->out[1], p);
    }
    if (!p)
        return TYPED(decompose)(a, m, n, task->out[0], nullptr, 0, nullptr, 0);

    T *u = TYPED(scratch)(task, m, p), *vh = TYPED(scratch)(task, q, n);
    Defect defect =
        u && vh ? TYPED(decompose)(a, m, n, task->out[0], u, p, vh, q) : DEFECT_NO_MEMORY;
    if (!defect) {
        TYPED(to_rows)(task, task->out[1], u, m, p);
        TYPED(to_rows)(task, task->out[2], vh, q, n);
    }
    return defect;
}

/* Leaves the eigenvectors, if wanted, in place of the Hermitian `a`. The work space is sized here:
 * LAPACK's own figure is too small for its last step to use blocks. */
static Defect TYPED(diagonalise)(Task *task, T *a, REAL *values, bool vectors)
{
    int64_t n = task->n, square = vectors ? n * n : 0;
    int64_t reals = 2 * square + 6 * n + 1, integers = 5 * n + 3;
    int64_t elements = (PARTS == 2 ? square + 2 * n : reals) + (n + PANEL + 1) * PANEL;
    if (reals > INT32_MAX || elements > INT32_MAX)
        return DEFECT_TOO_LARGE;
    T *work = TYPED(scratch)(task, elements, 1);
    REAL *real_work = task_scratch(task, PARTS == 2 ? reals : 1, sizeof(REAL));
    int *integer_work = task_scratch(task, integers, sizeof(int));
    if (!work || !real_work || !integer_work)
        return DEFECT_NO_MEMORY;
#if PARTS == 2
    int info = LAPACK(heevd_work, vectors ? 'V' : 'N', 'L', n, a, n, values, work, elements,
                      real_work, reals, integer_work, integers);
#else
    int info = LAPACK(syevd_work, vectors ? 'V' : 'N', 'L', n, a, n, values, work, elements,
                      integer_work, integers);
#endif
    return verdict(info, DEFECT_NO_CONVERGENCE);
}

static Defect TYPED(eigh)(Task *task)
{
    T *a = TYPED(columns_of_a)(task), *vectors = task->out[1];
    Defect defect = a ? TYPED(diagonalise)(task, a, task->out[0], vectors) : DEFECT_NO_MEMORY;
    if (!defect && vectors)
        TYPED(to_rows)(task, vectors, a, task->n, task->n);
    return defect;
}

static Defect TYPED(eig)(Task *task)
{
    int n = task->n;
    Z *values = task->out[0], *vectors = task->out[1];
    T *a = TYPED(columns_of_a)(task), *columns = TYPED(scratch)(task, n, vectors ? n : 1);
    REAL *parts = task_scratch(task, n, 2 * sizeof *parts);
    if (!a || !columns || !parts)
        return DEFECT_NO_MEMORY;
#if PARTS == 2
    int info = LAPACK(geev, 'N', vectors ? 'V' : 'N', n, a, n, values, nullptr, 1, columns, n);
    if (vectors && info == 0)
        TYPED(to_rows)(task, vectors, columns, n, n);
#else
    /* Neighbouring columns hold the two parts of a conjugate pair of vectors. */
    REAL *real = parts, *imag = parts + n;
    int info = LAPACK(geev, 'N', vectors ? 'V' : 'N', n, a, n, real, imag, nullptr, 1, columns, n);
    for (int64_t k = 0; k < n && info == 0; k++) {
        values[k] = __builtin_complex(real[k], imag[k]);
        const REAL *pair = columns + (imag[k] < 0 ? k - 1 : k) * n;
        for (int64_t row = 0; vectors && row < n; row++) {
            REAL second = imag[k] == 0 ? 0 : imag[k] > 0 ? pair[n + row] : -pair[n + row];
            vectors[row * n + k] = __builtin_complex(pair[row], second);
        }
    }
#endif
    return verdict(info, DEFECT_NO_CONVERGENCE);
}
