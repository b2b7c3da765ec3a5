/* What people see of many machines' reports. */
#pragma once

#include "analysis/fleet.h"
#include "render/document.h"

/* The verdict; where any model has peers, the odd ones out and the models; then the ranking. */
void view_fleet(Document *document, const Fleet *fleet);
