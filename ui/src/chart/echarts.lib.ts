// Only the parts of ECharts that the kinds of chart need.

import { BarChart, CustomChart, LineChart, PieChart, ScatterChart } from "echarts/charts";
import { GridComponent, TooltipComponent } from "echarts/components";
import { use } from "echarts/core";
import { LabelLayout } from "echarts/features";
import { SVGRenderer } from "echarts/renderers";

use([BarChart, CustomChart, LineChart, PieChart, ScatterChart]);
use([GridComponent, TooltipComponent, LabelLayout, SVGRenderer]);

export { init } from "echarts/core";
