/* Matrices as products of triangles, of orthonormal columns, or of their spectra. */
#include "engine/builtins/families.h"
#include "engine/graph/linalg.h"

static Value tuple_of(const Call *call, Factors factors, int count)
{
    return value_tuple_of_nodes(call->context, factors.at, count);
}

static Value cholesky(const Call *call)
{
    Node *lower = node_cholesky(call->graph, "cholesky", argument_tensor(call, 0));
    return value_of_node(argument_flag(call, 1) ? node_adjoint(call->graph, lower) : lower);
}

static Value lu(const Call *call)
{
    if (!argument_flag(call, 1))
        return call_fail(call, "there is no form without pivoting");
    return tuple_of(call, node_lu(call->graph, "lu", argument_tensor(call, 0)), 3);
}

static Value qr(const Call *call)
{
    static const char *const modes[] = {[EXTENT_VALUES] = "r",
                                        [EXTENT_REDUCED] = "reduced",
                                        [EXTENT_COMPLETE] = "complete",
                                        nullptr};
    Node *a = argument_tensor(call, 0);
    Extent extent = argument_choice(call, 1, modes);
    Factors factors = node_qr(call->graph, "qr", a, extent);
    if (extent == EXTENT_VALUES)
        factors.at[0] = node_zeros(call->graph, factors.at[1]->dtype, a->device, &(Dims){1, {0}});
    return tuple_of(call, factors, 2);
}

static Value svd(const Call *call)
{
    Node *a = argument_tensor(call, 0);
    Extent extent = argument_flag(call, 1) ? EXTENT_COMPLETE : EXTENT_REDUCED;
    return tuple_of(call, node_svd(call->graph, "svd", a, extent), 3);
}

static Value singular_values(const Call *call)
{
    Node *a = argument_tensor(call, 0);
    return value_of_node(node_svd(call->graph, "svdvals", a, EXTENT_VALUES).at[1]);
}

static Value eig(const Call *call)
{
    Node *a = argument_tensor(call, 0);
    if (call->builtin->variant == EXTENT_VALUES)
        return value_of_node(node_eig(call->graph, "eigvals", a, EXTENT_VALUES).at[0]);
    return tuple_of(call, node_eig(call->graph, "eig", a, EXTENT_REDUCED), 2);
}

static Value eigh(const Call *call)
{
    Node *a = argument_tensor(call, 0);
    argument_choice(call, 1,
                    (const char *const[]){"L", "U", nullptr}); /* the triangles must agree */
    if (call->builtin->variant == EXTENT_VALUES)
        return value_of_node(node_eigh(call->graph, "eigvalsh", a, EXTENT_VALUES).at[0]);
    return tuple_of(call, node_eigh(call->graph, "eigh", a, EXTENT_REDUCED), 2);
}

const Builtin factorisation_builtins[] = {
    {"cholesky(A, *, upper=False)", cholesky,
     "The lower triangle L with A = L @ L.mH, or with upper its adjoint. A must be Hermitian and "
     "positive definite.",
     "cholesky([[4, 2], [2, 10]])", TAKES_ALL, "cholesky((h + h.mH) / 2)"},
    {"lu(A, *, pivot=True)", lu,
     "(P, L, U) with A = P @ L @ U: a permutation, a lower triangle with ones on its diagonal, and "
     "an upper one.",
     "P, L, U = lu([[1, 2], [4, 4]]); U", TAKES_ALL, "lu(h)[2]", .fields = {"P", "L", "U"}},
    {"qr(A, mode=\"reduced\")", qr,
     "(Q, R) with A = Q @ R: orthonormal columns and an upper triangle. Mode \"complete\" makes Q "
     "square, and \"r\" leaves it empty.",
     "Q, R = qr([[3, 1], [4, 2]]); R[0, 0]", TAKES_ALL, "qr(a)[0]", .fields = {"Q", "R"}},
    {"svd(A, full_matrices=True)", svd,
     "(U, S, Vh) with A = U @ diag(S) @ Vh and S descending. With full_matrices, U and Vh are "
     "completed to square matrices.",
     "U, S, Vh = svd([[3, 0], [0, -4]]); S", TAKES_ALL, "(lambda u, s, vh: u @ vh)(*svd(a))",
     .fields = {"U", "S", "Vh"}},
    {"svdvals(A)", singular_values, "The singular values, descending.",
     "svdvals([[3, 0], [0, -4]])", TAKES_ALL},
    {"eig(A)", eig,
     "(w, V) with A @ V = V @ diag(w): complex eigenvalues in no set order, and eigenvectors as "
     "columns of norm 1.",
     "w, V = eig([[0, -1], [1, 0]]); w", TAKES_ALL, "sum(abs2(eig(a)[1]) * eig(a)[0], -1)",
     .variant = EXTENT_REDUCED, .fields = {"eigenvalues", "eigenvectors"}},
    {"eigvals(A)", eig, "The eigenvalues, complex and in no set order.",
     "eigvals([[0, -1], [1, 0]])", TAKES_ALL, "sum(eigvals(a)**2)", .variant = EXTENT_VALUES},
    {"eigh(A, UPLO=\"L\")", eigh,
     "(w, V) for a Hermitian matrix: real eigenvalues, ascending, and orthonormal eigenvectors as "
     "columns. Any other matrix is an error, so UPLO changes nothing.",
     "w, V = eigh([[2, 1j], [-1j, 2]]); w", TAKES_ALL,
     "abs2(eigh((h + h.mH) / 2)[1]) @ eigh((h + h.mH) / 2)[0]**2", .variant = EXTENT_REDUCED,
     .fields = {"eigenvalues", "eigenvectors"}},
    {"eigvalsh(A, UPLO=\"L\")", eigh, "The real eigenvalues of a Hermitian matrix, ascending.",
     "eigvalsh([[2, 1], [1, 2]])", TAKES_ALL, "eigvalsh((h + h.mH) / 2)", .variant = EXTENT_VALUES},
    {},
};
