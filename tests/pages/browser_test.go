package pages

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/require"

	"github.com/aicoresim/aicoresim/internal/tooltest"
)

// patience is for a browser on a busy host. No test waits for it to pass.
const patience = 2 * time.Minute

// An object is one of JSON.
type object = map[string]any

// A browser is driven through WebDriver BiDi, which Firefox speaks itself and Chromium through chromedriver.
type browser struct {
	socket *websocket.Conn
	calls  int
	// events are those that came since they were last taken.
	events []message
}

type message struct {
	ID             int
	Type, Method   string
	Error, Message string
	Result, Params json.RawMessage
}

// start runs a program that the test must ask to end, and gives the first match of a pattern in its output.
func start(t testing.TB, cmd *exec.Cmd, pattern string) string {
	output, input, err := os.Pipe()
	require.NoError(t, err)
	cmd.Stdout, cmd.Stderr = input, input
	require.NoError(t, cmd.Start())
	require.NoError(t, input.Close())
	t.Cleanup(func() {
		defer time.AfterFunc(patience/4, func() { _ = cmd.Process.Kill() }).Stop()
		_, _ = cmd.Wait(), output.Close()
	})
	_ = output.SetReadDeadline(time.Now().Add(patience)) // not every system's pipes have one
	var said strings.Builder
	for lines := bufio.NewScanner(output); lines.Scan(); fmt.Fprintln(&said, lines.Text()) {
		if match := regexp.MustCompile(pattern).FindStringSubmatch(lines.Text()); match != nil {
			_ = output.SetReadDeadline(time.Time{})
			go func() { _, _ = io.Copy(io.Discard, output) }()
			return match[1]
		}
	}
	t.Fatalf("%s did not start:\n%s", cmd, &said)
	return ""
}

// newProfile has a shorter path than the test's own folder, as the sockets in it need.
func newProfile(t testing.TB) string {
	folder, err := os.MkdirTemp("", "aicoresim-browser")
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	return folder
}

func startChromium(t testing.TB) *browser {
	chromium, driver, profile := tooltest.Need(t, "chromium"), tooltest.Need(t, "chromedriver"), newProfile(t)
	args := []string{"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir=" + profile}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	cmd := exec.Command(driver, "--port=0")
	cmd.Env = append(os.Environ(), "HOME="+profile, "TMPDIR="+profile)
	url := "http://127.0.0.1:" + start(t, cmd, `started successfully on port (\d+)`)
	t.Cleanup(func() { // a driver that is killed would leave the browser running
		if response, err := http.Get(url + "/shutdown"); err == nil {
			_ = response.Body.Close()
		}
	})
	wish, err := json.Marshal(object{"capabilities": object{"alwaysMatch": object{
		"webSocketUrl": true, "goog:chromeOptions": object{"binary": chromium, "args": args},
	}}})
	require.NoError(t, err)
	response, err := http.Post(url+"/session", "application/json", strings.NewReader(string(wish)))
	require.NoError(t, err)
	defer func() { _ = response.Body.Close() }()
	var session struct {
		Value struct {
			Message      string
			Capabilities struct{ WebSocketURL string }
		}
	}
	require.NoError(t, json.NewDecoder(response.Body).Decode(&session))
	require.Empty(t, session.Value.Message)
	return connect(t, session.Value.Capabilities.WebSocketURL).listen(t)
}

// firefoxOffline adds to what Firefox turns off by itself when it is driven.
const firefoxOffline = `
user_pref("network.dns.disabled", true);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("network.trr.mode", 5);
user_pref("services.settings.server", "data:,#remote-settings-dummy/v1");
user_pref("media.gmp-manager.updateEnabled", false);
user_pref("browser.newtabpage.enabled", false);
user_pref("fission.autostart", false);
`

func startFirefox(t testing.TB) *browser {
	firefox, profile := tooltest.Need(t, "firefox-esr", "firefox"), newProfile(t)
	require.NoError(t, os.WriteFile(filepath.Join(profile, "user.js"), []byte(firefoxOffline), 0o600))
	cmd := exec.Command(firefox, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0")
	cmd.Env = append(os.Environ(), "HOME="+profile, "MOZ_REMOTE_SETTINGS_DEVTOOLS=1", "MOZ_CRASHREPORTER_DISABLE=1")
	b := connect(t, start(t, cmd, `WebDriver BiDi listening on (ws://\S+)`)+"/session")
	b.call(t, "session.new", object{"capabilities": object{}}, nil)
	t.Cleanup(func() { _ = b.try("browser.close", object{}, nil) }) // it may be gone before it answers
	return b.listen(t)
}

func connect(t testing.TB, url string) *browser {
	socket, _, err := websocket.Dial(t.Context(), url, nil)
	require.NoError(t, err)
	socket.SetReadLimit(-1)
	t.Cleanup(func() { _ = socket.CloseNow() })
	return &browser{socket: socket}
}

func (b *browser) listen(t testing.TB) *browser {
	b.call(t, "session.subscribe", object{"events": []string{"log.entryAdded", "network.beforeRequestSent"}}, nil)
	return b
}

// call decodes the answer into result, unless that is nil.
func (b *browser) call(t testing.TB, method string, params object, result any) {
	t.Helper()
	require.NoError(t, b.try(method, params, result), method)
}

func (b *browser) try(method string, params object, result any) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	b.calls++
	if err := wsjson.Write(ctx, b.socket, object{"id": b.calls, "method": method, "params": params}); err != nil {
		return err
	}
	for {
		var m message
		switch err := wsjson.Read(ctx, b.socket, &m); {
		case err != nil:
			return err
		case m.Type == "event":
			b.events = append(b.events, m)
		case m.Type == "error":
			return fmt.Errorf("%s: %s", m.Error, m.Message)
		case result == nil:
			return nil
		default:
			return json.Unmarshal(m.Result, result)
		}
	}
}
