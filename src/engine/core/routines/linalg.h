/* Batched solvers, factorisations and matrix functions.
 *
 * The matrices are the last two dimensions. All tensors of a call have one batch shape (the graph
 * has broadcast them) and one dtype, float32, float64, complex64 or complex128, unless they are
 * said to be real, complex or integral; every tensor has elements, and no side passes 2^31 - 1.
 * Below, k is min(m, n). Outputs in brackets are there only when they are wanted.
 *
 * LAPACK hangs on an infinity and answers quietly from one triangle, so no matrix reaches a library
 * unscreened. What is refused, and in what words, is settled here for every backend: a routine
 * calls linalg_screen() first, and linalg_refuse() for the first matrix that the library rejects.
 *
 *   SOLVE             A (n, n), B (n, r) -> X (n, r) with A X = B, by LU with partial pivoting.
 *   INVERSE           A (n, n) -> (n, n). For both, a pivot that is zero, or less than its own
 *                     rounding error, is DEFECT_SINGULAR.
 *   SOLVE_TRIANGULAR  As SOLVE, reading only the triangle that the options name.
 *   DETERMINANT       A (n, n) -> (), with no overflow on the way.
 *   LOG_DETERMINANT   A (n, n) -> sign (), real log |det| (); 0 and -inf if A is singular.
 *   LEAST_SQUARES     A (m, n), B (m, r) -> X (n, r), the shortest that minimises |A X - B|. The
 *                     rank of A is judged with its columns scaled alike.
 *   CHOLESKY          Hermitian A (n, n) -> L (n, n) with A = L L^H and zeros above the diagonal.
 *   LU                A (m, n) -> L and U in one (m, n), and int64 `rows` (m) with A[rows] = L U.
 *   QR                A (m, n) -> R (q, n), [Q (m, q)], where q is k or m; Householder's signs.
 *   SVD               A (m, n) -> real S (k), descending, [U (m, p), V^H (q, n)], where (p, q) is
 *                     (k, k) or (m, n).
 *   EIGH              Hermitian A (n, n) -> real w (n), ascending, [V (n, n)] with A V = V diag(w).
 *   EIG               A (n, n) -> complex w (n), [complex V (n, n)] with columns of norm 1.
 *   MATRIX_EXP, MATRIX_SQRT, MATRIX_LOG
 *                     A (n, n) -> (n, n), the principal value.
 *   ATTACH            X, A -> X, which the output already holds. It gives a composite function of A
 *                     a gradient rule of its own, and is the one routine without options.
 *
 * The phase of an eigenvector or of a pair of singular vectors is the backend's own. */
#pragma once

#include "engine/core/context.h"

#define LINALG_ROUTINES                                                                           \
    ROUTINE_SOLVE, ROUTINE_INVERSE, ROUTINE_SOLVE_TRIANGULAR, ROUTINE_DETERMINANT,                \
        ROUTINE_LOG_DETERMINANT, ROUTINE_LEAST_SQUARES, ROUTINE_CHOLESKY, ROUTINE_LU, ROUTINE_QR, \
        ROUTINE_SVD, ROUTINE_EIGH, ROUTINE_EIG, ROUTINE_MATRIX_EXP, ROUTINE_MATRIX_SQRT,          \
        ROUTINE_MATRIX_LOG, ROUTINE_ATTACH

struct RoutineCall;

/* The options of every routine above. */
typedef struct LinalgOptions {
    const char *name; /* of the function that the user called, for messages; static */
    double tolerance; /* relative: to A - A^H where A must be Hermitian, else to the rank */
    bool upper;       /* SOLVE_TRIANGULAR */
    bool unit;        /* SOLVE_TRIANGULAR: the diagonal counts as ones */
} LinalgOptions;

/* Why a matrix has no answer. */
typedef enum Defect {
    DEFECT_NONE,
    DEFECT_NOT_FINITE,
    DEFECT_RIGHT_NOT_FINITE, /* in B */
    DEFECT_NOT_HERMITIAN,
    DEFECT_SINGULAR,
    DEFECT_NOT_POSITIVE,
    DEFECT_NO_CONVERGENCE,
    DEFECT_NO_ROOT,
    DEFECT_OVERFLOW,
    DEFECT_TOO_LARGE, /* for a library that counts its work space in 32 bits */
    DEFECT_NO_MEMORY,
    DEFECT_NOT_REAL, /* the principal value for this real matrix is complex */
} Defect;

/* Refuses the first matrix of a call, on any device, that the routine must not be given. */
bool linalg_screen(Context *context, const struct RoutineCall *call);

/* The same test of one matrix of a call on the host, safe on any thread. */
Defect linalg_inspect(const struct RoutineCall *call, int64_t matrix, int threads);

/* Fails the context, naming the `matrix`th of the batch in row-major order. Returns false. */
bool linalg_refuse(Context *context, const struct RoutineCall *call, Defect defect, int64_t matrix);

/* How many matrices the call's batch holds. */
int64_t linalg_batch_count(const struct RoutineCall *call);
