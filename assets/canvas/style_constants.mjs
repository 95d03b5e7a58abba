// The numbers that both painters use: the canvas, and Matplotlib in workspace/drawing.
// workspace/views/style_constants.py reads this file, so each is a plain number on a line of its own.

// Colour codes. The lower ones are hues, or places on a scale.
export const TOP_OF_SCALE = 253;
export const OTHER = 254;
export const MISSING = 255;
export const LEAST_CONTRAST = 60; // of a file's colour with the background, in any channel
export const SHADING = 0.25; // the share of the text's colour that is then mixed in

// Counts
export const MOST_STROKES = 2_500; // edges that have widths, curves and arrowheads
export const MOST_VECTORS = 100_000; // more edges are a bitmap in a saved picture, and aren't tinted
export const MOST_HAIRLINES = 2_000_000; // more would only darken the same pixels, so a sample is drawn
export const MOST_ARRIVALS = 3_000; // more rings would cover the picture
export const MOST_EDGE_LABELS = 300; // that are tried

// The smallest node's radius is RADIUS * spacing ** RADIUS_POWER, where the spacing is in pixels.
export const RADIUS = 0.27;
export const RADIUS_POWER = 0.65;
export const SPACING_ZOOM_POWER = 0.6; // nodes grow more slowly than the zoom, so crowds open up
export const LEAST_RADIUS = 0.6;
export const MIDDLE_RADIUS = 6; // the smallest node stays below it, and the largest above
export const MOST_RADIUS = 19;
export const RADIUS_RATIO = 4; // of the largest node to the smallest
export const MOST_MEAN_GROWTH = 0.95; // where most nodes are large, they would otherwise bury the picture

// An edge's width is WIDTH / count ** WIDTH_POWER, and its opacity is worked out alike.
export const WIDTH = 4.2;
export const WIDTH_POWER = 0.22;
export const LEAST_WIDTH = 0.3;
export const MOST_WIDTH = 1.5;
export const LIGHTEST_WIDTH = 0.7; // a factor, for the lightest edge
export const WIDTH_BY_WEIGHT = 2.6; // what the heaviest adds to that
export const OPACITY = 1.9;
export const OPACITY_POWER = 0.25;
export const OPACITY_ZOOM_POWER = 0.3;
export const LEAST_OPACITY = 0.05;
export const MOST_OPACITY = 0.6;
export const COLOURED_OPACITY = 1.3; // a factor, since hues are paler than grey
export const BEND = 0.14; // of a curved edge's length, at its middle
export const CURVE_SEGMENTS = 12;

// An arrowhead's length in pixels is a sum of three terms.
export const BARB = 3;
export const BARB_BY_RADIUS = 0.9;
export const BARB_BY_WIDTH = 1.5;
export const BARB_SPREAD = 0.38; // to each side, as a share of that length
export const BARB_OPACITY = 1.5; // a factor

// Hulls and rings, in pixels
export const HULL_REACH = 7;
export const HULL_OPACITY = 0.09;
export const RING_GAP = 2;
export const RING_WIDTH = 1.2;

// Names
export const LONGEST_NAME = 28; // characters
export const PIXELS_A_NAME = 11_000;
export const ROOM_FOR_A_NUMBER = 6; // a factor, since names that are mere numbers say little
export const NAMES_ZOOM_POWER = 1.2;
export const FEWEST_NAMES = 6;
export const MOST_NAMES = 150; // a graph with no more nodes has all of them named
export const NAME_SIZE = 11;
export const GROUP_NAME_SIZE = 12.5;
export const NAME_GROWTH = 3.5; // what the largest node's name adds
export const EDGE_LABEL_SIZE = 10;
export const BOLD_NAMES = 5;
export const NAMES_THAT_MAY_COVER = 10; // another node, besides those of groups and those that were asked for
export const NODE_CORE = 0.7; // the share of its radius that no other name covers
export const GROUP_NAME_TINT = 0.55;
export const HALO = 3.5;
