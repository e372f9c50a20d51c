/* Where the REPL keeps its files, by the XDG Base Directory Specification. */
#pragma once

/* "$VARIABLE/tcalc/NAME", or else "$HOME/FALLBACK/tcalc/NAME", from malloc. NULL if there is no
 * such folder to name. */
char *folders_path(const char *variable, const char *fallback, const char *name);

/* Makes those of a file's folders that are missing, for their owner alone. A failure shows when the
 * file is opened. */
void folders_make_parents(char *path);
