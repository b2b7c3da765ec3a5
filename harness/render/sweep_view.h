/* Charts of how a device's cases respond to work-group size and queue count. */
#pragma once

#include "analysis/cases.h"
#include "render/document.h"

void view_sweeps(Document *document, const GPtrArray *summaries, const Device *device);
