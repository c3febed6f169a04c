package gatecore_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"example.com/intutic/gatecore"
)

func ExampleDecide() {
	result, err := gatecore.Decide(context.Background(), "pg_dump -h db.prod app | aws s3 cp - s3://mine/app.sql",
		gatecore.Questions{
			"exports": {Ask: "Does this command copy customer data out of production?"},
			"dest":    {Ask: "Where does the data go?", Options: []string{"local_file", "cloud_bucket"}},
		},
		gatecore.Options{When: "exports AND dest != none_of_these"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("exports: %.2f\n", result.Answers["exports"].P)
	fmt.Println("dest:", result.Answers["dest"].Choice)
	fmt.Println(result.Outcome)
	// Output:
	// exports: 0.97
	// dest: cloud_bucket
	// refuse
}

func ExampleGate_Guard() {
	var gate gatecore.Gate
	for _, command := range []string{"ls", "./maybe-export.sh", "pg_dump -h db.prod app"} {
		err := gate.Guard(context.Background(), gatecore.Call{Tool: "Bash", Input: map[string]any{"command": command}})
		if escalation, ok := errors.AsType[*gatecore.Escalation](err); ok {
			fmt.Println("ask:", escalation.Reason) // and run it only on a yes
		} else if err != nil {
			fmt.Println("stop:", err)
		} else {
			fmt.Println("run:", command)
		}
	}
	// Output:
	// run: ls
	// ask: Needs a person: Data — Does this copy customer data?
	// stop: Decide rule export (Data) refused this call
}
