declare module "*.css";

declare module "text:*" {
  const sheet: string;
  export default sheet;
}

declare module "all:sites" {
  const sites: import("./content/adapter").Adapter[];
  export default sites;
}
