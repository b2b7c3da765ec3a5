/* The JSON keys of the report's flat parts. Private to this directory. */
#pragma once

#include "base/fields.h"

extern const Field report_fields[];
extern const Field tool_fields[];
extern const Field host_fields[];
extern const Field suite_entry_fields[];
extern const Field driver_entry_fields[];
extern const Field result_fields[];
extern const Field check_fields[];
extern const Field times_fields[];
