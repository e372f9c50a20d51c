/* File names. */
#pragma once

/* `name` as seen from the folder that holds `neighbour`. From malloc; NULL, with errno set, if
 * there is no memory. */
char *path_beside(const char *neighbour, const char *name);
