use argus_core::config::Dialect;

use crate::{Folder, assert_warns, mapped};

#[test]
fn reads_includes_aliases_and_options() {
    let config = r"export default ({ mode }) => ({
        define: { __MODE__: JSON.stringify(mode) },
        resolve: { alias: [
            { find: '@', replacement: import.meta.dirname + '/src' },
            { find: /^~(\w+)/, replacement: '$1-es' },
            { find: /\.(css|less)$/, replacement: '.$1.js' },
        ] },
        test: { include: ['src/**/*.check.ts'], exclude: ['**/old/**'], setupFiles: 'setup.ts', mockReset: true },
    })";
    let folder = Folder::with(&[
        ("vitest.config.mjs", config),
        ("setup.ts", ""),
        ("src/a.check.ts", ""),
        ("src/a.test.ts", ""),
        ("src/old/a.check.ts", ""),
    ]);
    assert_eq!(folder.tests(), ["src/a.check.ts"]);
    let config = folder.config();
    assert_eq!(mapped(&config, "@/a").unwrap(), "<rootDir>/src/a");
    assert_eq!(mapped(&config, "~lodash/map").unwrap(), "lodash-es/map");
    assert_eq!(mapped(&config, "./a.css").unwrap(), "./a.css.js");
    assert_eq!(mapped(&config, "@scope/a"), None);
    assert_eq!(config.setup_files_after_env, ["<rootDir>/setup.ts"]);
    let runtime = config.runtime;
    assert_eq!(
        (runtime.dialect, runtime.inject_globals, runtime.reset_mocks),
        (Dialect::Vitest, false, true)
    );
    assert_eq!(runtime.globals["__MODE__"], "test");
}

#[test]
fn warns_of_the_rest() {
    let config = "export default {
        plugins: [{ name: 'svg' }],
        test: { environment: 'happy-dom', globalSetup: './up.js', pool: 'forks' },
    }";
    let workspace = Folder::with(&[("vitest.config.mjs", config)]).load();
    assert_warns(&workspace, &["`svg`", "`test.environment`", "`test.globalSetup`"]);
}
