/* Stopping in good order on SIGINT, SIGTERM and SIGHUP. A second signal ends clvet at once. */
#pragma once

#include <stdbool.h>

void interrupt_install(void);
bool interrupt_pending(void);
/* Becomes readable, and stays so, once a signal has come. Negative before interrupt_install(). */
int interrupt_descriptor(void);
/* If a signal came, dies of it, so that the caller's shell stops too. */
void interrupt_resume(void);
