// Package gatecore lets your own agent use Intutic's rules and its self-hosted model.
//
// A [Gate] holds a tool call to the rules that intutic gates install compiled on this machine,
// exactly as a hook would: deterministic rules first, then the model, with pins, the canary and
// the decide log, and then the YAML rules, under the flags of the last installation.
//
// [Decide] asks the model questions of your own about any text. It checks no pin and logs
// nothing: it reports what the model said, and acting on that is up to you.
//
// Both use the engine that intutic decide configure chose, and neither needs the intutic binary
// at run time.
//
// This is the module's only public Go API. Later releases may add to it, struct fields included,
// so name the fields in your literals; they will not remove or change what is here.
package gatecore
