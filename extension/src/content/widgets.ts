import type { Widget } from "./adapter";

/** The libraries behind most sites' tag fields. */
export const WIDGETS = {
  tagIt: {
    root: "ul.tagit",
    chip: ".tagit-choice:not(.removed)",
    label: ".tagit-label",
    remove: ".tagit-close",
    list: ".ui-autocomplete",
  },
  tagify: {
    root: ".tagify",
    chip: ".tagify__tag:not(.tagify--hide, .tagify--notAllowed)",
    label: ".tagify__tag-text",
    remove: ".tagify__tag__removeBtn",
    list: ".tagify__dropdown",
    prefersComma: true,
  },
  tomSelect: {
    root: ".ts-wrapper.multi",
    chip: ".ts-control > .item",
    remove: ".remove",
    list: ".ts-dropdown",
    option: ".option",
    create: ".create",
  },
  selectize: {
    root: ".selectize-control.multi",
    chip: ".selectize-input > .item",
    remove: ".remove",
    list: ".selectize-dropdown",
    option: ".option",
    create: ".create",
  },
  select2: {
    root: ".select2-container:has(.select2-selection--multiple)",
    chip: ".select2-selection__choice",
    remove: ".select2-selection__choice__remove",
    list: ".select2-dropdown",
    option: ".select2-results__option",
  },
  ooui: {
    root: ".oo-ui-tagMultiselectWidget",
    chip: ".oo-ui-tagItemWidget",
    label: ".oo-ui-labelElement-label",
    remove: ".oo-ui-buttonElement-button",
    list: ".oo-ui-menuSelectWidget",
  },
  reactSelect: {
    root: "[class*=-container]:has(> [id^=react-select-][id$=-live-region])",
    chip: "[class*=-multiValue]",
    remove: "[role=button]",
    list: "[id^=react-select-][id$=-listbox]",
    option: "[role=option]",
  },
  primeVue: {
    root: ".p-autocomplete",
    chip: ".p-autocomplete-chip-item",
    label: ".p-chip-label",
    remove: ".p-chip-remove-icon",
    list: ".p-autocomplete-overlay",
    option: "[role=option]",
  },
} satisfies Record<string, Widget>;
