/* Ctrl-C, and the signals that a write can raise.
 *
 * The first SIGINT only sets interrupt_requested, so that the statement ends as an error would and
 * a half-written file is removed. A library call does not look at that flag: a second SIGINT while
 * it is set ends the process, and so does a second of waiting in a batch run. */
#pragma once

void signals_install(void);

/* From now on an interrupt may take as long as it likes to be noticed. */
void signals_be_patient(void);

/* Ends the process by SIGINT, so that a calling shell stops its loop or script too. */
[[noreturn]] void signals_die_of_interrupt(void);
