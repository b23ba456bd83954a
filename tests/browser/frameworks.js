export { default as AutoComplete } from "primevue/autocomplete";
export { default as PrimeVue } from "primevue/config";
export { createElement } from "react";
export { createRoot } from "react-dom/client";
export { default as Creatable } from "react-select/creatable";
export { createApp, h, ref } from "vue";
