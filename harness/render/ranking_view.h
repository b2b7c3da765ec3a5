/* What people see of a ranking. */
#pragma once

#include "analysis/ranking.h"
#include "render/document.h"

/* The devices by their overall score, then a table of every case. */
void view_ranking(Document *document, const Ranking *ranking);
