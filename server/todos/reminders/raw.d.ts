declare module "*.jxa.js?raw" {
  const text: string;
  export default text;
}
