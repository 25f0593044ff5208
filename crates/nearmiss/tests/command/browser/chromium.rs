//! Headless Chromium, driven through its DevTools pipe with real clicks and keys.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};

/// Chromium reads commands from descriptor 3 and answers on 4, each ended by a zero byte.
const START: &str = "exec chromium --headless --no-sandbox --remote-debugging-pipe \
    --use-angle=swiftshader --enable-unsafe-swiftshader --disable-gpu-compositing \
    --disable-background-networking --disable-extensions \
    --user-data-dir=\"$0\" 3<&0 4>&1 >/dev/null 2>&1 </dev/null";

/// What the tests' expressions may use.
const PRELUDE: &str = r#"
    all = (selector) => [...document.querySelectorAll(selector)].filter((it) => it.checkVisibility());
    one = (selector) => all(selector)[0];
    painted = () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
"#;

pub(super) struct Chromium {
    process: Child,
    messages: Receiver<Value>,
    sent: u64,
    session: Option<Value>,
    _profile: tempfile::TempDir,
}

impl Chromium {
    /// Opens a file, with no network, in a window of this width.
    pub(super) fn open(page: &Path, width: u32) -> Self {
        let (profile, (sender, messages)) = (tempfile::tempdir().unwrap(), channel());
        let mut command = Command::new("sh");
        command.args(["-c", START]).arg(profile.path()).stdin(Stdio::piped());
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap()).split(0).map_while(Result::ok);
        let mut replies = replies.filter_map(|reply| serde_json::from_slice(&reply).ok());
        std::thread::spawn(move || replies.try_for_each(|reply| sender.send(reply)));
        let mut browser = Self { process, messages, sent: 0, session: None, _profile: profile };
        let permissions = ["clipboardReadWrite", "clipboardSanitizedWrite"];
        browser.call("Browser.grantPermissions", json!({"permissions": permissions}));
        let tab = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        let attach = json!({"targetId": tab["targetId"], "flatten": true});
        browser.session = Some(browser.call("Target.attachToTarget", attach)["sessionId"].take());
        for domain in ["Page", "Runtime", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        let offline = json!({"offline": true, "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1});
        browser.call("Network.emulateNetworkConditions", offline);
        browser.call("Emulation.setFocusEmulationEnabled", json!({"enabled": true}));
        browser.resize(width);
        browser.call("Page.navigate", json!({"url": format!("file://{}", page.display())}));
        browser.wait(|message| message["method"] == "Page.loadEventFired");
        browser.call("Runtime.evaluate", json!({"expression": PRELUDE}));
        browser
    }

    /// An exception that a script of the page does not catch fails the test.
    fn wait(&mut self, is_meant: impl Fn(&Value) -> bool) -> Value {
        loop {
            let message = self.messages.recv_timeout(Duration::from_secs(60)).unwrap();
            assert_ne!(message["method"], "Runtime.exceptionThrown", "{message}");
            if is_meant(&message) {
                return message;
            }
        }
    }

    pub(super) fn call(&mut self, method: &str, params: Value) -> Value {
        self.sent += 1;
        let (id, mut message) = (self.sent, json!({"method": method, "params": params}));
        message["id"] = id.into();
        if let Some(session) = &self.session {
            message["sessionId"] = session.clone();
        }
        let pipe = self.process.stdin.as_mut().unwrap();
        pipe.write_all(format!("{message}\0").as_bytes()).unwrap();
        let mut reply = self.wait(|reply| reply["id"] == id);
        assert!(reply["error"].is_null(), "{method}: {reply}");
        reply["result"].take()
    }

    pub(super) fn resize(&mut self, width: u32) {
        let size = json!({"width": width, "height": 700, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", size);
    }

    /// The value of an expression, once the page has been painted.
    pub(super) fn value(&mut self, expression: &str) -> Value {
        let painted = format!("painted().then(() => ({expression}))");
        let ask = json!({"expression": painted, "awaitPromise": true, "returnByValue": true});
        let mut reply = self.call("Runtime.evaluate", ask);
        assert!(reply["exceptionDetails"].is_null(), "{expression}: {reply}");
        reply["result"]["value"].take()
    }

    /// What the first visible element of some kind reads.
    pub(super) fn text(&mut self, selector: &str) -> String {
        self.value(&format!("one({selector:?}).innerText")).as_str().unwrap().into()
    }

    /// Scrolls to the element that an expression gives, and returns its middle.
    pub(super) fn middle(&mut self, element: &str) -> [f64; 2] {
        self.value(&format!("{element}.scrollIntoView({{block: 'center', inline: 'center'}})"));
        let rect = self.value(&format!("{element}.getBoundingClientRect().toJSON()"));
        let number = |name: &str| rect[name].as_f64().unwrap();
        [number("x") + number("width") / 2.0, number("y") + number("height") / 2.0]
    }

    /// `kind` is `Pressed`, `Moved` or `Released`.
    pub(super) fn mouse(&mut self, kind: &str, [x, y]: [f64; 2]) {
        let kind = format!("mouse{kind}");
        let event = json!({"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1});
        self.call("Input.dispatchMouseEvent", event);
    }

    pub(super) fn click(&mut self, element: &str) {
        let middle = self.middle(element);
        ["Pressed", "Released"].into_iter().for_each(|kind| self.mouse(kind, middle));
    }

    pub(super) fn press(&mut self, key: &str) {
        let code = [("Tab", 9), ("Escape", 27)].iter().find(|it| it.0 == key).map_or(0, |it| it.1);
        for kind in ["keyDown", "keyUp"] {
            let event = json!({"type": kind, "key": key, "windowsVirtualKeyCode": code});
            self.call("Input.dispatchKeyEvent", event);
        }
    }
}

impl Drop for Chromium {
    /// It ends, with all its processes, when its pipe is closed.
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        _ = self.process.wait();
    }
}
