// Bundles the extension, and puts beside it the server's wheel and the script that installs it.
import { execFileSync } from "node:child_process";
import { copyFileSync, rmSync } from "node:fs";
import { build } from "esbuild";

rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.js",
  bundle: true,
  minify: true,
  platform: "node",
  external: ["vscode"],
});
const python = process.env.PYTHON ?? (process.platform === "win32" ? "python" : "python3");
execFileSync(python, ["-m", "pip", "wheel", "-qq", "--no-deps", "--wheel-dir", "dist", ".."], { stdio: "inherit" });
copyFileSync("../scripts/install.py", "dist/install.py");
copyFileSync("../LICENSE", "LICENSE.txt");
