// For the type check alone: what Dash, Plotly and the app put on the page.

interface Window {
  dash_clientside: any;
  dash_component_api: any;
  dash_ag_grid: any;
  Plotly: any;
  nodelensTab: string;
}

type Point = [number, number];

// The pages are made in Python, so the check can't know which kind of element a selector finds.
interface ParentNode {
  querySelector(selector: string): any;
  querySelectorAll(selector: string): NodeListOf<any>;
}

interface Document {
  getElementById(id: string): any;
}
