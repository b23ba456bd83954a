import AutoComplete from "primevue/autocomplete";
import PrimeVue from "primevue/config";
import { createElement } from "react";
import { createRoot } from "react-dom/client";
import Creatable from "react-select/creatable";
import { createApp, h, ref } from "vue";

window.frameworks = { AutoComplete, PrimeVue, createElement, createRoot, Creatable, createApp, h, ref };
