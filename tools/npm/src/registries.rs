//! What Yarn's and pnpm's own files say of registries. An `.npmrc` is read by whoever asks.

use std::{collections::BTreeMap, path::PathBuf};

use serde::Deserialize;

use crate::{error::LockError, folder::Folder, formats::as_yaml};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Settings {
    npm_registry_server: Option<String>,
    npm_auth_token: Option<String>,
    npm_scopes: BTreeMap<String, Settings>,
    npm_registries: BTreeMap<String, Settings>,
    registry: Option<String>,
    registries: BTreeMap<String, String>,
}

impl Settings {
    /// A server and its token may stand in different files.
    fn lay_under(&mut self, other: Self) {
        self.npm_registry_server = other.npm_registry_server.or(self.npm_registry_server.take());
        self.npm_auth_token = other.npm_auth_token.or(self.npm_auth_token.take());
        self.npm_registries.extend(other.npm_registries);
        for (scope, own) in other.npm_scopes {
            self.npm_scopes.entry(scope).or_default().lay_under(own);
        }
    }
}

/// Gives the keys and values of an `.npmrc` for a package of `scope`. Later ones win, as later `files` do.
/// Variables stay as written, so a token's key starts with its registry's whole URL.
pub fn registry_settings(
    files: &[PathBuf],
    scope: &str,
) -> Result<Vec<(String, String)>, LockError> {
    let (mut pairs, mut yarn) = (Vec::new(), Settings::default());
    for file in files {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let mut folder = Folder::new(file.parent().unwrap_or(file));
        if name == ".yarnrc" {
            let text = as_yaml(&folder.text_if_any(&name)?);
            let all: BTreeMap<String, serde_json::Value> = folder.yaml(&name, &text)?;
            let known =
                all.into_iter().filter(|it| it.0.ends_with("registry") || it.0.starts_with("//"));
            pairs.extend(known.filter_map(|(key, value)| Some((key, value.as_str()?.to_owned()))));
            continue;
        }
        let mut settings: Settings = folder.settings(&name)?;
        let general = settings.registries.remove("default").or(settings.registry.take());
        pairs.extend(general.map(|it| ("registry".into(), it)));
        pairs.extend(
            settings.registries.iter().map(|(scope, it)| (format!("{scope}:registry"), it.clone())),
        );
        yarn.lay_under(settings);
    }

    let own = yarn
        .npm_scopes
        .remove(scope.trim_start_matches('@'))
        .filter(|_| scope.starts_with('@'))
        .unwrap_or_default();
    let key = if own.npm_registry_server.is_some() {
        format!("{scope}:registry")
    } else {
        "registry".into()
    };
    let server = own.npm_registry_server.or(yarn.npm_registry_server);
    let listed = yarn.npm_registries.into_iter().map(|(url, it)| (Some(url), it.npm_auth_token));
    let tokens = [(server.clone(), yarn.npm_auth_token)]
        .into_iter()
        .chain(listed)
        .chain([(server.clone(), own.npm_auth_token)]);
    pairs.extend(tokens.filter_map(|(url, token)| Some((format!("{}:_authToken", url?), token?))));
    pairs.extend(server.map(|it| (key, it)));
    Ok(pairs)
}
