/* How long idle OpenMP threads spin.
 *
 * libgomp's default is several milliseconds. When the cores are shared, as between the stages of a
 * pipeline, every parallel region then costs a time slice, and a program runs ten times slower. A
 * fifth of a millisecond still bridges the gaps between the kernels of a loop.
 *
 * The library has no call to set this: it reads the environment as it is loaded, before any code of
 * ours can run. So the default is supplied where it looks. The user's own setting stands. */
#include <stdlib.h>
#include <string.h>

char *getenv(const char *name) // NOLINT(readability-inconsistent-declaration-parameter-name)
{
    static char spins[] = "10000";
    char *value = secure_getenv(name);
    bool ours = !value && strcmp(name, "GOMP_SPINCOUNT") == 0 && !secure_getenv("OMP_WAIT_POLICY");
    return ours ? spins : value;
}
