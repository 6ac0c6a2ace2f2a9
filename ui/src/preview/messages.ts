/** From the script in a preview: the page of the site that it shows now. The site can forge it. */
export interface RouteReport {
  type: "easel:route";
  route: string;
}
