/* File names. */
#pragma once

/* `name` as seen from the folder that holds `neighbour`. From malloc; null, with errno set, if
 * there is no memory. */
char *path_beside(const char *neighbour, const char *name);

/* One of tcalc's own files, by the XDG Base Directory Specification: "$VARIABLE/tcalc/NAME", or
 * else "$HOME/FALLBACK/tcalc/NAME". From malloc; null if there is no such folder to name. */
char *path_of_own(const char *variable, const char *fallback, const char *name);

/* Makes those of a file's folders that are missing, for their owner alone. A failure shows when the
 * file is opened. */
void path_make_parents(char *path);
