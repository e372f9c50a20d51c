/* Batched factorisations and solvers. */
#pragma once

#define LINALG_ROUTINES ROUTINE_SOLVE
