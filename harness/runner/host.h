/* The machine that clvet runs on. */
#pragma once

#include "report/report.h"

/* `environment` is the workers'; only a fixed list of driver settings is taken from it. */
void host_describe(Host *host, char **environment);
size_t host_memory_bytes(void);

/* Times a fixed piece of arithmetic and memory traffic on all cores, without any driver. It shows
 * how the machine's own speed differs between runs. */
double host_yardstick_ns(void);

/* Ends our idle OpenMP threads, which would spin beside a timed launch. */
void host_quieten(void);
