#include "repl/terminal.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { LARGEST_WINDOW = 2000 };

static int extent(long measured, const char *variable, int usual)
{
    const char *text = getenv(variable);
    if (measured <= 0 && text)
        measured = strtol(text, NULL, 10);
    return measured <= 0 ? usual : measured > LARGEST_WINDOW ? LARGEST_WINDOW : (int)measured;
}

TerminalSize terminal_size(void)
{
    struct winsize window = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &window);
    return (TerminalSize){extent(window.ws_col, "COLUMNS", 80), extent(window.ws_row, "LINES", 24)};
}

bool terminal_is_capable(int descriptor)
{
    const char *name = getenv("TERM");
    return name && *name && strcmp(name, "dumb") != 0 && isatty(descriptor);
}

bool terminal_has_colour(int descriptor)
{
    const char *refusal = getenv("NO_COLOR");
    return !(refusal && *refusal) && terminal_is_capable(descriptor);
}

Styles terminal_styles(void)
{
    if (terminal_has_colour(STDOUT_FILENO))
        return (Styles){"\033[1m", "\033[2m", "\033[36m", "\033[0m"};
    return (Styles){"", "", "", ""};
}
