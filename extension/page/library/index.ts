import "./library.css";
import "./grid.css";
import "./sidebar.css";
import "./panes.css";
import "./my-tags.css";
import type { View } from "../app";
import { libraryView } from "./browse";
import { myTagsView } from "./my-tags";

export const views: View[] = [libraryView, myTagsView];
