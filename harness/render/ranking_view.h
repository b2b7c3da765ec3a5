/* What people see of a ranking. */
#pragma once

#include "analysis/ranking.h"
#include "render/document.h"

/* The devices by their overall score, then a chart of each case. */
void view_standings(Document *document, const Ranking *ranking);
/* The same, and a table of every case. */
void view_ranking(Document *document, const Ranking *ranking);
