//! A repository, and Applications and ApplicationSets over it that are drawn at random.

use crate::render::repository::pod;
use crate::support::objects::*;
use crate::support::*;

/// Marks a word that is to stand in the YAML without quotes.
const BARE: &str = "BARE:";

pub fn write_repository(folder: &Folder, release: &str) {
    let write = |path: &str, content: String| folder.write(&format!("shop/{path}"), content);
    let chart = |folder: &str, tag: &str| {
        write(&format!("{folder}/Chart.yaml"), "{apiVersion: v2, name: web, version: 1.0.0}".into());
        write(&format!("{folder}/values.yaml"), "{tag: default, weight: 1}".into());
        write(&format!("{folder}/templates/pod.yaml"), pod("web", tag));
    };
    chart(
        "chart",
        &format!("{release}-{{{{ .Values.tag }}}}-{{{{ kindOf .Values.tag }}}}-{{{{ empty .Values.weight }}}}"),
    );
    for name in ["a", "values", "prod/b", "prod/deep/a", "z"] {
        write(&format!("chart/env/{name}.yaml"), format!("tag: {}", name.replace('/', "-")));
    }
    for name in ["debug.yaml", "a.yaml", "b.yml", "sub/debug.yaml", "sub/c.yaml", "sub/deep/a.yaml"] {
        write(&format!("plain/{name}"), pod(&name.replace(['/', '.'], "-"), release));
    }
    write("pinned/pod.yaml", pod("web", "1"));
    let pins = "[{name: quay.io/acme/web, newName: quay.io/acme/next}, {name: quay.io/acme/next, newTag: own}]";
    write("pinned/kustomization.yaml", format!("{{resources: [pod.yaml], images: {pins}}}"));
    for (folder, own) in [("inflated", ""), ("inflated-own", "kubeVersion: 1.30.0, apiVersions: [own.example/v1], ")] {
        let has_api = r#"{{ .Capabilities.APIVersions.Has (print "acme.example" "/v1") }}"#;
        chart(
            &format!("{folder}/charts/web"),
            &format!("{{{{ .Capabilities.KubeVersion.Minor }}}}-{has_api}-{{{{ .Values.tag }}}}"),
        );
        let inflated = format!("helmCharts: [{{name: web, releaseName: web, {own}valuesInline: {{tag: 1.10}}}}]");
        write(&format!("{folder}/kustomization.yaml"), inflated);
    }
    for name in ["a", "b", "{a,b}", ".hidden", "team/c"] {
        write(&format!("apps/{name}/README"), String::new());
    }
    for (file, content) in [
        ("config.yaml", "{id: top, tag: 1.10}"),
        ("dev/config.yaml", "{id: dev, tag: no, helm: {tag: nested}}"),
        ("eu/prod/config.yaml", "[{id: eu1, tag: '2'}, {id: eu2, tag: 010}]"),
        ("eu/other.yaml", "{id: other, tag: 20240101}"),
    ] {
        write(&format!("envs/{file}"), content.into());
    }
}

/// The same seed gives the same objects.
pub struct Samples {
    pub url: String,
    pub state: u64,
}

impl Samples {
    /// As YAML. One in two is a set.
    pub fn next(&mut self, name: &str) -> String {
        let object = if self.one_of(&[true, false]) { self.set(name) } else { self.application(name) };
        let bare = regex_lite::Regex::new(&format!(r#""{BARE}([^"]*)""#)).unwrap();
        // kubectl would take a text that starts with a brace for JSON.
        format!("# {name}\n{}\n", bare.replace_all(&format!("{object:#}"), "$1"))
    }

    fn one_of<T: Clone>(&mut self, choices: &[T]) -> T {
        self.state = self.state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        choices[(self.state >> 33) as usize % choices.len()].clone()
    }

    fn some_of<T: Clone>(&mut self, choices: &[T]) -> Vec<T> {
        (0..self.one_of(&[0, 1, 1, 2])).map(|_| self.one_of(choices)).collect()
    }

    fn application(&mut self, name: &str) -> Value {
        let source = match self.one_of(&["helm", "helm", "directory", "kustomize"]) {
            "helm" => json!({"path": "chart", "helm": self.helm()}),
            "directory" => {
                let patterns =
                    ["", "", "**/debug.yaml", "*.yaml", "{a,b}.*", "sub/*", "sub/**/a.yaml", "[ab].y?ml", "debug.yaml"];
                let (include, exclude) = (self.one_of(&patterns), self.one_of(&patterns));
                json!({"path": "plain", "directory": {"recurse": true, "include": include, "exclude": exclude}})
            }
            _ => {
                let pins = [
                    "quay.io/acme/web:2",
                    "quay.io/acme/next:3",
                    "quay.io/acme/web=quay.io/acme/a",
                    "quay.io/acme/web=*:4",
                ];
                let versions = [
                    json!({"kubeVersion": "1.29.0"}),
                    json!({"kubeVersion": "1.29.0", "apiVersions": ["acme.example/v1"]}),
                ];
                let options = with(self.one_of(&versions), json!({"images": self.some_of(&pins)}));
                json!({"path": self.one_of(&["pinned", "inflated", "inflated-own"]), "kustomize": options})
            }
        };
        let revision = self.one_of(&["HEAD", "main", "1.x", "v1.2.0", "v1.3", "~1.2", "v1.2", ">=1.0.0-0"]);
        let source = with(source, json!({"repoURL": self.url, "targetRevision": revision}));
        with(within("argocd", application(name, source)), json!({"spec": {"destination": {"namespace": "shop"}}}))
    }

    fn helm(&mut self) -> Value {
        let files = [
            "env/a.yaml",
            "env/*.yaml",
            "env/**/*.yaml",
            "env/**/a.yaml",
            "env/**",
            "env/*",
            "env/prod/*/*",
            "/chart/env/z.yaml",
            "env/none.yaml",
        ];
        let words = ["1.10", "0.0", "no", "010", "1e3", "2.0", "0x1f", "plain"].map(|word| format!("{BARE}{word}"));
        let parameters = [
            ("tag", "7", false),
            ("tag", "8", true),
            ("tag", "9", false),
            ("weight", "0", false),
            ("weight", "0", true),
        ];
        let parameters =
            parameters.map(|(name, value, is_text)| json!({"name": name, "value": value, "forceString": is_text}));
        let (tag, weight) = (self.one_of(&words), self.one_of(&words));
        let inline =
            [json!({}), json!({"valuesObject": {"tag": tag, "weight": weight}}), json!({"values": "weight: 0.0"})];
        let others = json!({
            "valueFiles": self.some_of(&files), "parameters": self.some_of(&parameters),
            "ignoreMissingValueFiles": self.one_of(&[true, true, false]),
        });
        with(others, self.one_of(&inline))
    }

    fn set(&mut self, name: &str) -> Value {
        let is_go = self.one_of(&[true, false]);
        let sort = self.one_of(&["list", "files", "files", "directories", "matrix", "merge", "clusters", "two"]);
        let own_values = json!({"spec": {"source": {"repoURL": self.url, "helm": {"valuesObject": {"weight": 0}}}, "project": "", "destination": {}}, "metadata": {}});
        let own_template = self.one_of(&[json!({}), json!({}), json!({"list": {"template": own_values}})]);
        let generator = match sort {
            "list" => with(self.list(), own_template),
            "matrix" => json!({"matrix": {"generators": [self.list(), self.git("directories")]}}),
            "merge" => json!({"merge": {"mergeKeys": ["id"], "generators": [self.git("files"), self.list()]}}),
            "clusters" => json!({"clusters": {"values": {"id": "own"}}}),
            "two" => with(self.list(), self.git("files")),
            key => self.git(key),
        };
        let (id, tags): (&str, &[&str]) = match (is_go, sort) {
            (true, "directories") => {
                ("{{ .path.basenameNormalized }}", &["{{ len .path.segments }}", "{{ .a.b | default 1 }}"])
            }
            (false, "directories") => ("{{path.basenameNormalized}}", &["{{path[0]}}"]),
            (true, "matrix") => ("{{ .id }}-{{ .path.basename | normalize }}", &["{{ .tag }}"]),
            (false, "matrix") => ("{{id}}-{{path.basenameNormalized}}", &["{{tag}}"]),
            (true, "clusters") => {
                ("{{ .values.id }}", &["{{ .metadata.labels.env | default \"dev\" }}", "{{ .name }}"])
            }
            (false, "clusters") => ("{{values.id}}", &["{{nameNormalized}}"]),
            (true, _) => (
                "{{ .id }}",
                &["{{ .tag }}", "{{ .helm.tag | default \"none\" }}", "{{ if $.helm }}{{ $.helm.tag }}{{ end }}x"],
            ),
            (false, _) => ("{{id}}", &["{{tag}}", "{{ tag }}x"]),
        };
        let values = json!({"valuesObject": {"tag": format!("{id}-{}", self.one_of(tags))}});
        let source = json!({"repoURL": self.url, "path": "chart", "targetRevision": "HEAD", "helm": values});
        let made = application(&format!("{name}-{id}"), source);
        let template = json!({"metadata": {"name": made["metadata"]["name"]}, "spec": made["spec"]});
        let options = self.some_of(&["missingkey=error", "missingkey=zero", "missingkey=default"]);
        let spec =
            json!({"goTemplate": is_go, "goTemplateOptions": options, "generators": [generator], "template": template});
        object("argoproj.io/v1alpha1", "ApplicationSet", "argocd", name, spec)
    }

    fn list(&mut self) -> Value {
        let second = [
            json!({"id": "second", "tag": "b"}),
            json!({"id": "eu1", "tag": "c"}),
            json!({"id": "nested", "tag": format!("{BARE}1.10"), "helm": {"tag": "d"}}),
        ];
        json!({"list": {"elements": [{"id": "first", "tag": "a"}, self.one_of(&second)]}})
    }

    fn git(&mut self, key: &str) -> Value {
        let patterns: &[&str] = match key {
            "files" => &[
                "envs/**/config.yaml",
                "envs/*/config.yaml",
                "envs/eu",
                "envs/*.yaml",
                "envs/{dev,eu}/*",
                "**/other.yaml",
                "envs/d?v/*",
            ],
            _ => &["apps/*", "apps/**", "apps/*/*", "apps/{a,b}", "apps/[ab]", "./apps/*", "apps/a"],
        };
        let excluded = self.some_of(patterns).into_iter().take(1).map(|path| json!({"path": path, "exclude": true}));
        let paths = Vec::from_iter([json!({"path": self.one_of(patterns)})].into_iter().chain(excluded));
        json!({"git": {"repoURL": self.url, "revision": "HEAD", key: paths}})
    }
}
